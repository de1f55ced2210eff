"""A small OpenID provider on loopback, which can be told to sign tokens that are wrong."""

import json
import secrets
import threading
import time
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT_ID, CLIENT_SECRET = "clausewise", "known-to-both"


def new_key():
    return ECKey.generate_key("P-256", {"kid": "1"})


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.published_key = self.signing_key = new_key()
        self.claims = {}  # of whoever is signed in at the provider
        self.grants = {}

    def id_token(self, grant):
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 60}
        claims |= {"nonce": grant["nonce"]} | self.claims
        return jwt.encode({"alg": "ES256", "kid": "1"}, claims, self.signing_key)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, issuer = urlsplit(self.path), self.server.issuer
        if address.path == "/authorize":
            grant, code = dict(parse_qsl(address.query)), secrets.token_urlsafe()
            self.server.grants[code] = grant
            answer = urlencode({"code": code, "state": grant["state"]})
            self.reply(302, {}, Location=f"{grant['redirect_uri']}?{answer}")
        elif address.path == "/keys":
            self.reply(200, {"keys": [self.server.published_key.as_dict(private=False)]})
        else:
            metadata = {
                "issuer": issuer,
                "authorization_endpoint": f"{issuer}/authorize",
                "token_endpoint": f"{issuer}/token",
                "jwks_uri": f"{issuer}/keys",
                "id_token_signing_alg_values_supported": ["ES256"],
            }
            self.reply(200, metadata)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        grant = self.server.grants.pop(form["code"], {})
        client = b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        proven = grant.get("code_challenge") == create_s256_code_challenge(form["code_verifier"])
        if proven and self.headers["Authorization"] == f"Basic {client}":
            id_token = self.server.id_token(grant)
            self.reply(200, {"access_token": "-", "token_type": "Bearer", "id_token": id_token})
        else:
            self.reply(400, {"error": "invalid_grant"})

    def reply(self, status, body, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass


@contextmanager
def running(settings):
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=[0.01]).start()
        settings.OIDC_ISSUER, settings.OIDC_NAME = provider.issuer, "Campus"
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
        try:
            yield provider
        finally:
            provider.shutdown()

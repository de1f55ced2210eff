"""Someone who uses a running site over HTTP, as a browser would."""

from urllib.parse import urlsplit

import requests

PASSWORD = "otters hold hands"


class Visitor:
    """With a `public` address, requests look as they do after a proxy has ended TLS."""

    def __init__(self, public=None):
        self.cookies = {}  # by hand, because a cookie jar keeps secure cookies from plain HTTP
        self.headers = {}
        if public:
            host = urlsplit(public).netloc
            self.headers = {"Host": host, "Origin": public, "X-Forwarded-Proto": "https"}

    def get(self, url):
        return self._send("GET", url)

    def post(self, url, files=None, **fields):
        """Send a form, and return the path that it leads to."""
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        response = self._send("POST", url, data=fields, files=files)
        assert response.status_code == 302, response.text
        return response.headers["Location"]

    def join(self, link, name):
        self.get(link)
        self.post(link, username=name, password=PASSWORD)

    def _send(self, method, url, **body):
        with requests.Session() as session:
            session.trust_env = False
            response = session.request(
                method,
                url,
                headers=self.headers,
                cookies=self.cookies,
                allow_redirects=False,
                timeout=60,
                **body,
            )
        self.cookies |= {cookie.name: cookie.value for cookie in response.cookies}
        return response

from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts.views import entering, own, provider

urlpatterns = [
    path("sign-in/", entering.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<str:token>/", entering.join, name="join"),
    path("reset/<str:token>/", entering.reset_password, name="reset-password"),
    path("openid/", provider.leave, name="openid"),
    path("openid/return/", provider.come_back, name="openid-return"),
    path("account/", own.account, name="account"),
    path("account/unlink/", own.unlink, name="unlink-identity"),
    path("tokens/", own.own_tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", own.revoke_token, name="revoke-token"),
]

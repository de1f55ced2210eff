from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts.views import entering, own, provider
from common.languages import translated

urlpatterns = [
    path("sign-in/", translated(entering.SignIn.as_view()), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<str:token>/", translated(entering.join), name="join"),
    path("forgotten/", translated(entering.forgotten), name="forgotten"),
    path("reset/<str:token>/", translated(entering.reset_password), name="reset-password"),
    path("openid/", translated(provider.leave), name="openid"),
    path("openid/return/", translated(provider.come_back), name="openid-return"),
    path("account/", translated(own.account), name="account"),
    path("account/address/", translated(own.address), name="address"),
    path("account/address/<str:token>/", translated(own.confirm_address), name="confirm-address"),
    path("account/unlink/", translated(own.unlink), name="unlink-identity"),
    path("tokens/", translated(own.own_tokens), name="tokens"),
    path("tokens/<int:pk>/revoke/", translated(own.revoke_token), name="revoke-token"),
]

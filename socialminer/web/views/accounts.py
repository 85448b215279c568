"""Logging in and out, getting an account, and changing or resetting a password."""

import secrets
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from socialminer.accounts import throttle
from socialminer.accounts.invitations import accept, find_invitation
from socialminer.accounts.models import User
from socialminer.accounts.owner import create_owner, is_owner_token, owner_token
from socialminer.accounts.resets import user_to_reset
from socialminer.accounts.tokens import tokens_of
from socialminer.errors import UserError
from socialminer.web.account_mail import can_mail_links, request_reset
from socialminer.web.activity import log_as
from socialminer.web.errors import error_page
from socialminer.web.forms import ask, briefly
from socialminer.web.routing import page, user_of

EMAIL_HELP = "Optional. A link is mailed there if you forget your password."
_BROWSER_COOKIE = "socialminer_browser"


class LoginForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That name and password do not match."}

    def clean(self) -> dict[str, Any]:
        assert self.request
        name = self.cleaned_data.get("username", "")
        browser = self.request.get_signed_cookie(_BROWSER_COOKIE, "", salt=name) or ""
        limits = throttle.login_limits(name, self.request.META.get("REMOTE_ADDR", ""), browser)
        try:
            throttle.count_attempt(limits)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        cleaned = super().clean()
        if self.get_user():
            throttle.forgive(limits)
        return cleaned

    def get_invalid_login_error(self) -> forms.ValidationError:
        """Only somebody who knows the password learns that the account is locked."""
        locked = User.objects.filter(username=self.cleaned_data["username"], is_active=False).first()
        if locked and locked.check_password(self.cleaned_data["password"]):
            return forms.ValidationError("This account is locked. An administrator of this server can unlock it.")
        return super().get_invalid_login_error()


class NewAccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Letters, digits and @ . + - _, with no spaces."}


class InvitedForm(NewAccountForm):
    class Meta(NewAccountForm.Meta):
        fields = ["username", "email"]
        labels = {"email": "E-mail address"}
        help_texts = NewAccountForm.Meta.help_texts | {"email": EMAIL_HELP}


class EmailForm(forms.Form):
    email = forms.EmailField(label="Address", required=False, max_length=254, help_text=EMAIL_HELP)
    password = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)


class ForgottenForm(forms.Form):
    name = forms.CharField(label="Username or e-mail address", max_length=254)


@login_not_required
def log_in(request: HttpRequest) -> Any:
    context = {"has_owner": owner_token() is None}
    response = LoginView.as_view(form_class=LoginForm, template_name="accounts/login.html", extra_context=context)(
        request
    )
    return _with_browser_cookie(request, response) if response.status_code == 302 else response


@login_not_required
def first_owner(request: HttpRequest, token: str) -> HttpResponse:
    if not is_owner_token(token):
        return dead_link(request)
    form = briefly(NewAccountForm(request.POST or None))
    if form.is_valid():
        return enter(request, create_owner(token, form.cleaned_data["username"], form.cleaned_data["password1"]))
    lede = "You will be the owner of this server. The link works once."
    return ask(request, form, "Create your account", lede, "Create account")


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = find_invitation(token)
    if invitation is None:
        return dead_link(request)
    form: Any = forms.Form() if request.user.is_authenticated else briefly(InvitedForm(request.POST or None))
    role = invitation.get_role_display().lower()
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        user = user_of(request) if request.user.is_authenticated else form.save(commit=False)
        accept(invitation, user)
        request.team = invitation.team  # type: ignore[attr-defined]
        log_as(request, f"Joined as {role}, by the invitation for {invitation.invitee}")
        return enter(request, user)
    lede = f"{invitation.created_by.username} invites you, with the role of {role}."
    button = f"Join as {request.user}" if request.user.is_authenticated else "Create account and join"
    return ask(request, form, f"Join {invitation.team.name}", lede, button, offers_login=request.user.is_anonymous)


def enter(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user)
    return _with_browser_cookie(request, redirect("home"))


def _with_browser_cookie(request: HttpRequest, response: Any) -> Any:
    """Marks the browser as one that knows this user's password; see `throttle.login_limits`."""
    options = {
        "max_age": timedelta(days=365),
        "httponly": True,
        "samesite": "Lax",
        "secure": settings.SESSION_COOKIE_SECURE,
    }
    response.set_signed_cookie(_BROWSER_COOKIE, secrets.token_hex(8), salt=request.user.get_username(), **options)
    return response


def dead_link(request: HttpRequest) -> HttpResponse:
    return error_page(request, 404, "This link does not work", "It has been used, has lapsed, or was not copied whole.")


def account(request: HttpRequest) -> HttpResponse:
    user, is_email = user_of(request), request.POST.get("action") == "email"
    limits = {f"account {user.pk}": throttle.FROM_ONE_PLACE}
    if request.method == "POST":  # Both forms check the password, and a browser left open could guess at it.
        throttle.count_attempt(limits)
    form = briefly(PasswordChangeForm(user, None if is_email else request.POST or None))
    email_form = EmailForm(request.POST if is_email else None, initial={"email": user.email})
    if form.is_valid():
        throttle.forgive(limits)
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and your other browsers are logged out.")
        return redirect("password")
    if email_form.is_valid():
        # Whoever sets the address can set the password, so a browser left open must not be enough.
        if user.check_password(email_form.cleaned_data["password"]):
            throttle.forgive(limits)
            user.email = email_form.cleaned_data["email"]
            user.save(update_fields=["email"])
            messages.success(request, "Your address is saved.")
            return redirect("password")
        email_form.add_error("password", "That is not your password.")
    return render(request, "accounts/account.html", {"form": form, "email_form": email_form})


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    if not can_mail_links():
        return render(request, "accounts/forgotten.html")
    form = ForgottenForm(request.POST or None)
    if form.is_valid():
        request_reset(form.cleaned_data["name"])
        messages.info(request, "If that account has an e-mail address, a link is on its way to it.")
        return redirect("login")
    lede = "If your account has no address, ask your team's owner for a link."
    return ask(request, form, "Forgotten your password?", lede, "Mail me a link")


@login_not_required
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    user = user_to_reset(token)
    if user is None:
        return dead_link(request)
    form = briefly(SetPasswordForm(user, request.POST or None))
    if form.is_valid():
        tokens_of(user).delete()  # Whoever had the old password may have made one.
        log_as(request, "Set a new password through a link")
        return enter(request, form.save())
    return ask(request, form, "Choose a new password", f"For {user.username}. The link works once.", "Set password")


urlpatterns = [
    page("login/", log_in, "login"),
    page("logout/", LogoutView.as_view(next_page="login"), "logout"),
    page("welcome/<str:token>/", first_owner, "owner"),
    page("join/<str:token>/", join, "join"),
    page("account/password/", account, "password"),
    page("forgotten/", forgotten, "forgotten"),
    page("reset/<str:token>/", reset_password, "reset-password"),
]

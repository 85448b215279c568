"""Changing a password, and getting back in without one."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from socialminer.accounts import throttle
from socialminer.accounts.resets import user_to_reset
from socialminer.accounts.tokens import tokens_of
from socialminer.web.activity import log_as
from socialminer.web.forms import ask, briefly
from socialminer.web.letters import can_mail_links, request_reset
from socialminer.web.routing import page, user_of
from socialminer.web.views.accounts import EMAIL_HELP, dead_link, enter


class EmailForm(forms.Form):
    email = forms.EmailField(label="Address", required=False, max_length=254, help_text=EMAIL_HELP)
    password = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)


class ForgottenForm(forms.Form):
    name = forms.CharField(label="Username or e-mail address", max_length=254)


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
    page("account/password/", account, "password"),
    page("forgotten/", forgotten, "forgotten"),
    page("reset/<str:token>/", reset_password, "reset-password"),
]

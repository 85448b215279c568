"""Logging in and out, the first owner, and changing a password."""

from hashlib import sha256
from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.contrib.auth.views import LoginView, LogoutView
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from socialminer.accounts.models import User
from socialminer.accounts.owner import create_owner, is_owner_token, owner_token
from socialminer.web.errors import error_page
from socialminer.web.routing import page, user_of

MAX_ATTEMPTS = 10
PAUSE_MINUTES = 5
PASSWORD_HELP = "At least 8 characters, and not a common one."


class LoginForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That name and password do not match."}

    def clean(self) -> dict[str, Any]:
        # By name and address together, so that nobody can lock out a colleague or a whole office.
        assert self.request
        who = f"{self.cleaned_data.get('username')} {self.request.META.get('REMOTE_ADDR')}"
        key = f"logins:{sha256(who.encode()).hexdigest()}"
        cache.add(key, 0, PAUSE_MINUTES * 60)
        if cache.incr(key) > MAX_ATTEMPTS:
            raise ValidationError(f"Too many attempts. Try again in {PAUSE_MINUTES} minutes.")
        cleaned = super().clean()
        if self.get_user():
            cache.delete(key)
        return cleaned


class OwnerForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Letters, digits and @ . + - _, with no spaces."}


@login_not_required
def log_in(request: HttpRequest) -> Any:
    context = {"has_owner": owner_token() is None}
    view = LoginView.as_view(form_class=LoginForm, template_name="accounts/login.html", extra_context=context)
    return view(request)


@login_not_required
def first_owner(request: HttpRequest, token: str) -> HttpResponse:
    if not is_owner_token(token):
        return error_page(request, 404, "This link does not work", "It has been used already, or was not copied whole.")
    form = OwnerForm(request.POST or None)
    form.fields["password1"].help_text = PASSWORD_HELP
    form.fields["password2"].help_text = ""
    if form.is_valid():
        login(request, create_owner(token, form.cleaned_data["username"], form.cleaned_data["password1"]))
        return redirect("home")
    return render(request, "accounts/owner.html", {"form": form})


def change_password(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(user_of(request), request.POST or None)
    form.fields["new_password1"].help_text = PASSWORD_HELP
    form.fields["new_password2"].help_text = ""
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and your other browsers are logged out.")
        return redirect("password")
    return render(request, "accounts/password.html", {"form": form})


urlpatterns = [
    page("login/", log_in, "login"),
    page("logout/", LogoutView.as_view(next_page="login"), "logout"),
    page("welcome/<str:token>/", first_owner, "owner"),
    page("account/password/", change_password, "password"),
]

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from socialminer.operations.health import health
from socialminer.web.routing import page


@login_not_required
@require_safe
def show_health(request: HttpRequest) -> JsonResponse:
    """Public, for monitors. It says which parts work, and nothing of what is stored."""
    parts = health()
    states = {part: "ok" if works else "down" for part, works in parts.items()}
    return JsonResponse(states, status=200 if all(parts.values()) else 503)


urlpatterns = [page("health/", show_health, "health")]

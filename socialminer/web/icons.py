"""Line icons on a 24-unit grid, each one SVG path. `{% icon "name" %}` draws one."""


def _circle(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0 "
    return f"M{x - radius:g} {y}{arc}{2 * radius} 0{arc}{-2 * radius} 0"


_RING = _circle(12, 12, 9)
_SHEET = "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5"
_TRAY = "M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3"
_EYE = "M2.5 12C5 7.5 8 5.5 12 5.5s7 2 9.5 6.5c-2.5 4.5-5.5 6.5-9.5 6.5s-7-2-9.5-6.5z"

ICONS = {
    "alert": "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.01",
    "bell": "M4.5 17.5h15L18 15v-5a6 6 0 0 0-12 0v5zM10 21h4",
    "book": "M12 6.5C10 5 7 4.5 3 4.5v14c4 0 7 .5 9 2 2-1.5 5-2 9-2v-14c-4 0-7 .5-9 2v14",
    "calendar": "M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM4 10h16M8 3v4M16 3v4",
    "chart": "M5 20v-6M10 20V5M15 20V10M20 20v-4",
    "check": "m5 12.5 4.5 4.5L19 7.5",
    "clock": _RING + "M12 7v5l3 2",
    "close": "M6 6l12 12M18 6 6 18",
    "comment": "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
    "compare": "M12 3v18M4 9h4v11H4zM16 5h4v15h-4z",
    "copy": "M9 9h11v11H9zM5 15H4V4h11v1",
    "down": "m6 9.5 6 6 6-6",
    "download": _TRAY + "M12 4v11M7.5 10.5 12 15l4.5-4.5",
    "edit": "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
    "external": "M14 4h6v6M20 4l-9 9M18 14v4a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2h4",
    "eye": _EYE + _circle(12, 12, 2.5),
    "fall": "m3 7 6 6 4-4 8 8M21 11v6h-6",
    "feed": "M5 4a15 15 0 0 1 15 15M5 11a8 8 0 0 1 8 8" + _circle(6, 18, 1),
    "file": _SHEET + "M9 13h6M9 17h4",
    "filter": "M4 6h16M7 12h10M10 18h4",
    "globe": _RING + "M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
    "grid": "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
    "hide": _EYE + "M4 20 20 4",
    "home": "M4 10.5 12 4l8 6.5V20h-5.5v-6h-5v6H4z",
    "info": _RING + "M12 11v5.5M12 7.7v.01",
    "key": _circle(8, 16, 4) + "M11 13l9-9M16.5 7.5l3 3",
    "layers": "M12 3.5 3 8l9 4.5L21 8zM3 12.2l9 4.5 9-4.5M3 16.4l9 4.5 9-4.5",
    "left": "m14.5 6-6 6 6 6",
    "link": "M10 7.5 12 5.5a4.6 4.6 0 0 1 6.5 6.5l-2 2M14 16.5l-2 2A4.6 4.6 0 0 1 5.5 12l2-2M9.5 14.5l5-5",
    "logout": "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h10M16 8l4 4-4 4",
    "mail": "M3 5.5h18v13H3zM3 7l9 6.5L21 7",
    "menu": "M4 7h16M4 12h16M4 17h16",
    "more": _circle(5, 12, 0.7) + _circle(12, 12, 0.7) + _circle(19, 12, 0.7),
    "network": _circle(6, 12, 2.5) + _circle(18, 5.5, 2.5) + _circle(18, 18.5, 2.5) + "M8.5 10.7l7-4M8.5 13.3l7 4",
    "people": _circle(9, 8, 3.5) + "M2.5 20a6.5 5.5 0 0 1 13 0M16 4.7a3.5 3.5 0 0 1 0 6.6M18.5 15c2 1 3 2.7 3 5",
    "person": _circle(12, 8, 4) + "M4.5 21a7.5 6 0 0 1 15 0",
    "plus": "M12 5v14M5 12h14",
    "refresh": "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13.5",
    "right": "m9.5 6 6 6-6 6",
    "rise": "m3 17 6-6 4 4 8-8M21 13V7h-6",
    "search": _circle(10.5, 10.5, 6.5) + "m11.3 4.8 4.7 4.7",
    "settings": "M4 7h8M17 7h3M4 17h3M12 17h8" + _circle(14.5, 7, 2.5) + _circle(9.5, 17, 2.5),
    "smile": _RING + "M8.5 14.5c2 2.3 5 2.3 7 0M9 9.5v.5M15 9.5v.5",
    "spark": "M12 3c.8 5.5 3.5 8.2 9 9-5.5.8-8.2 3.5-9 9-.8-5.5-3.5-8.2-9-9 5.5-.8 8.2-3.5 9-9z",
    "star": "m12 3.5 2.7 5.5 6 .9-4.4 4.2 1.1 6-5.4-2.8-5.4 2.8 1.1-6L3.3 9.9l6-.9z",
    "tag": "M3.5 3.5H12l9 9-8.5 8.5-9-9zM8 8v.01",
    "theme": _RING + "M12 3v18M12 9l4.5-4.5M12 14.5l7.5-7.5M12 20l8.8-8.8",
    "trash": "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
    "undo": "M8.5 5 4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H10",
    "upload": _TRAY + "M12 15V4M7.5 8.5 12 4l4.5 4.5",
}

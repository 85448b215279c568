// Preselects the browser's time zone, which only the browser knows.
const zones = document.querySelector("select[name=time_zone]");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones.value === "UTC" && [...zones.options].some((option) => option.value === here)) zones.value = here;

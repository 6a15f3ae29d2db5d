"""Each limit of `eduadapt.limits`, tried just past its real value through the page that users send it to."""

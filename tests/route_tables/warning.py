from django.urls import reverse
from django.utils import timezone

from eduadapt.portraits.models import Forecast, PassModel, Risk
from tests.routes import TEACHER, Route


def routes(world):
    forecast = Forecast.objects.create(course=world.course, quiz=world.activity, band="sufficient")
    model = PassModel.objects.create(forecast=forecast, problem="Too few students.", predicted_at=timezone.now())
    reasons = ["Homework done: 2 of 8; the class median is 7 of 8"]
    Risk.objects.create(
        model=model, learner=world.student.learner, chance=0.3, band=Risk.Band.AT_RISK, reasons=reasons, is_new=True
    )
    methods = dict.fromkeys(("model", "set_up_model", "risks"), "get") | {"stop_model": "post"}
    return {
        f"portraits:{name}": Route(reverse(f"portraits:{name}", args=[world.course.pk]), TEACHER, method)
        for name, method in methods.items()
    }

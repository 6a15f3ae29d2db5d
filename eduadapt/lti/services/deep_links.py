"""Tell a platform which work a teacher has chosen."""

from collections.abc import Sequence
from typing import Any, cast

from django.db import transaction
from pylti1p3.deep_link import DeepLink, TDeepLinkData

from eduadapt.courses.models import Activity
from eduadapt.lti.claims import ACTIVITY, DEEP_LINKING, Message
from eduadapt.lti.keys import credentials
from eduadapt.lti.models import CourseLink, Launch
from eduadapt.lti.services.grades import is_scored, note_column
from eduadapt.lti.services.launches import finish

# Each score carries its own maximum, and the platform scales it to the column's.
COLUMN_POINTS = 100


@transaction.atomic
def reply(launch: Launch, link: CourseLink, message: Message, chosen: Sequence[Activity], launch_url: str) -> None:
    """Store the signed answer, and where it must be posted. With nothing chosen, it only closes the platform's box."""
    asked, items = message.deep_linking, []
    for activity in chosen:
        item: dict[str, Any] = {
            "type": "ltiResourceLink",
            "title": activity.title,
            "url": launch_url,
            "custom": {ACTIVITY: str(activity.lineage)},
        }
        if "window" in asked["accept_presentation_document_targets"]:
            item["window"] = {"targetName": "_blank"}
        if is_scored(activity) and asked.get("accept_lineitem") not in (False, "false"):
            item["lineItem"] = {"scoreMaximum": COLUMN_POINTS, "resourceId": str(activity.lineage)}
            if not link.columns.filter(activity=activity).exists():
                note_column(link, activity)
        items.append(item)
    signer = DeepLink(credentials(link.platform), link.context.deployment.deployment_id, cast(TDeepLinkData, asked))
    claims = {name: value for name, value in signer.get_message_jwt([]).items() if value is not None}
    token = signer.encode_jwt(claims | {f"{DEEP_LINKING}content_items": items})  # type: ignore[no-untyped-call]
    launch.reply = {"url": asked["deep_link_return_url"], "token": token}
    finish(launch)

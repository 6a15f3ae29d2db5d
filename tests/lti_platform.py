"""A learning platform on loopback. lti1p3platform speaks LTI; this adds pages, a gradebook and trouble to order.

Its habits are Moodle's and Canvas's: addresses with a query, pages named in mixed case, and a choice of work that
counts only inside its own frame.
"""

import json
import threading
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
STUDENT, INSTRUCTOR = [f"{MEMBERSHIP}#Learner"], [f"{MEMBERSHIP}#Instructor"]
ASSISTANT = [*INSTRUCTOR, f"{MEMBERSHIP}/Instructor#TeachingAssistant"]
CLIENT, DEPLOYMENT = "client-1", "7:first"


@cache
def rsa_key(owner):
    return JWK.generate(kty="RSA", size=2048)


class Signer(Registration):
    """Reading a private key from its text costs 50 ms each time."""

    key = "platform"

    def get_platform_private_key(self):
        return rsa_key(self.key).get_op_key("sign")

    def get_kid(self):
        return self.get_jwks()[0]["kid"]


class Plain(Request):
    def build_metadata(self, request):
        return request


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launcher(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Gradebook(AssignmentsGradesService):
    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None

    def find_lineitems(self, resource_id, type_id):
        items = [
            {"id": self.platform_config.column_url(number), **item["lineItem"]}
            for number, item in enumerate(self.platform_config.items)
            if "lineItem" in item
        ]
        return {"content": [each for each in items if each["resourceId"] == resource_id], "has_next": False}

    def update_score(self, line_item_id, score):
        self.platform_config.scores.append(score | {"column": line_item_id})
        return UpdateScoreStatus.SUCCESS


class Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(id="maths", label="MA", title="Maths")

    def get_member_data_page(self, Bookmark="At0"):
        start, size, people = (
            int(Bookmark.removeprefix("At")),
            self.platform_config.page_size,
            self.platform_config.people,
        )
        self.next = f"At{start + size}" if start + size < len(people) else None
        page = [{"user_id": sub, **people[sub]} for sub in list(people)[start : start + size]]
        return {"content": page, "has_next": False}


class Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
        self.server.platform = self
        # To a browser, this is another site than 127.0.0.1.
        self.url = f"http://localhost:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def get_registration_by_params(self):
        raise NotImplementedError

    def start_afresh(self, tool_url):
        self._registration = (
            Signer()
            .set_iss(self.url)
            .set_client_id(CLIENT)
            .set_deployment_id(DEPLOYMENT)
            .set_oidc_login_url(f"{tool_url}/lti/login/")
            .set_launch_url(f"{tool_url}/lti/launch/")
            .set_deeplink_launch_url(f"{tool_url}/lti/launch/")
            .set_tool_key_set_url(f"{tool_url}/lti/keys/")
            .set_platform_public_key(rsa_key("platform").export_to_pem().decode())
        )
        self.people, self.items, self.scores, self.claims = {}, [], [], {}
        self.course, self.page_size, self.token_seconds = "maths", 2, 300
        # Given a request's address and body, it may return the status and the JSON to answer with instead.
        self.trouble = lambda path, body: None

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def add(self, sub, roles=STUDENT, **details):
        self.people[sub] = {"roles": roles, "name": sub.title(), **details}

    def column_url(self, number):
        return f"{self.url}/columns/{number}?type_id=1"

    def login_url(self, sub, link):
        """`link` is "course", "choose" or the number of a chosen item."""
        login = Login(None, self)
        login.set_lti_message_hint(str(link))
        return login.initiate_login(sub)

    def authorise(self, query):
        launcher, link = Launcher(Plain({"get_data": query}), self), query["lti_message_hint"]
        person, column = self.people[query["login_hint"]], None
        launcher.set_user_data(query["login_hint"], person["roles"], person["name"], person.get("email"))
        launcher.set_launch_context_claim(self.course, context_title=self.course.title())
        if link == "choose":
            launcher.set_dl(f"{self.url}/chosen")
        else:
            launcher.set_resource_link_claim(link)
        if link.isdecimal():
            launcher.set_custom_parameters_claim(self.items[int(link)]["custom"])
            column = self.column_url(link) if "lineItem" in self.items[int(link)] else None
        launcher.set_ags(f"{self.url}/columns?type_id=1", column, allow_creating_lineitems=False)
        launcher.set_nrps(f"{self.url}/members").set_id_token_expiration(self.token_seconds).set_extra_claims(
            self.claims
        )
        return launcher.lti_launch()

    def take_choice(self, form):
        self.items += self.validate_deeplinking_resp(form)


class Pages(BaseHTTPRequestHandler):
    def log_message(self, *details):
        pass

    def do_GET(self):
        platform, address = self.server.platform, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        query, form = dict(parse_qsl(address.query)), dict(parse_qsl(body))
        details = {"method": self.command, "headers": self.headers, "get_data": query}
        gradebook = Gradebook(Plain(details), platform, platform.url, allow_creating_lineitems=False)
        if trouble := platform.trouble(self.path, body):
            return self.answer(trouble[1], trouble[0])
        match address.path.strip("/").split("/"):
            case ["keys"]:
                self.answer(platform.get_jwks())
            case ["token"]:
                self.answer(platform.get_access_token(form))
            case ["members"]:
                roster = Roster(Plain(details), platform, platform.url)
                members = roster.handle_get_members().result
                following = f"{platform.url}/members?{urlencode({'Bookmark': roster.next})}"
                self.answer(members, Link=generate_next_link(following) if roster.next else "")
            case ["columns"]:
                self.answer(gradebook.handle_get_lineitems().result["content"])
            case ["columns", number, "scores"] if query and "v1.score+json" in self.headers["Content-Type"]:
                details["json"] = json.loads(body)
                self.answer({}, gradebook.handle_update_score(number).code)
            case ["course"]:
                source = escape(platform.login_url(query["as"], query["link"]))
                self.answer(f'<h1>Course</h1><iframe src="{source}" width="600" height="300"></iframe>')
            case ["authorise"]:
                launch = platform.authorise(query)
                fields = "".join(f'<input name="{name}" value="{launch[name]}">' for name in ("id_token", "state"))
                post = f'<form method="post" action="{launch["launch_url"]}">{fields}</form>'
                self.answer(f"{post}<script>document.forms[0].submit()</script>")
            case ["chosen"]:
                platform.take_choice(form)
                self.answer("<script>if (window !== top) parent.document.querySelector('h1').append(' saved')</script>")
            case _:
                self.answer({}, 204 if address.path == "/favicon.ico" else 404)

    do_POST = do_GET

    def answer(self, content, status=200, **headers):
        is_page = isinstance(content, str)
        body = (content if is_page else json.dumps(content)).encode()
        self.send_response(status)
        headers |= {"Content-Type": "text/html" if is_page else "application/json", "Content-Length": len(body)}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

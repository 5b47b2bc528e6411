"""A visitor who speaks Streamlit's protocol without a browser, so that a whole class fits on one machine."""

import html
import re
import secrets
import time
from contextlib import ExitStack

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import regression_core as rc
from regression_core.figures.explore.summary import equation
from regression_core.locales import Translator

PATIENCE_SECONDS = 180


class Student(ExitStack):
    def __init__(self, url):
        super().__init__()
        self.url, self.http = url, self.enter_context(requests.Session())
        self.http.trust_env = False
        self.http.get(f"{url}/_stcore/health")
        self.widgets = BackMsg().rerun_script.widget_states
        self.session, self.query, self.secret = None, "", secrets.token_hex(16)
        self._identifiers = {}
        self.connect()
        self.run()

    def connect(self):
        """Again after `drop`, it resumes the same session, as a browser would."""
        protocols = ["streamlit", self.http.cookies["_streamlit_xsrf"], *filter(None, [self.session])]
        ours = f"lambdascope_{self.url.rsplit(':', 1)[1]}={self.secret}"
        cookie = {"Cookie": f"_streamlit_xsrf={self.http.cookies['_streamlit_xsrf']}; {ours}"}
        address = f"{self.url.replace('http', 'ws')}/_stcore/stream"
        options = {"max_size": None, "proxy": None, "ping_interval": None, "open_timeout": PATIENCE_SECONDS}
        self.socket = self.enter_context(
            connect(address, subprotocols=protocols, additional_headers=cookie, **options)
        )

    def drop(self):
        self.socket.close()

    def run(self, page="", until=None):
        """Has the page run, to its end or `until` it shows that kind of element. Gives the seconds taken."""
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.widget_states.CopyFrom(self.widgets)
        request.rerun_script.page_name, request.rerun_script.query_string = page, self.query
        self.socket.send(request.SerializeToString())
        self.elements, self.received = [], b""
        while True:
            message = self._receive()
            if message.HasField("new_session"):
                self.session = message.new_session.initialize.session_id
            elif message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif message.HasField("delta") and message.delta.HasField("new_element"):
                self.elements.append(element := message.delta.new_element)
                if identifier := element.file_uploader.id or element.button_group.id:
                    self._identifiers[re.sub(r".*-|_[01]$|_gaussian|_binomial", "", identifier)] = identifier
                if until and self.elements[-1].HasField(until):
                    return time.perf_counter() - start
            elif (
                message.HasField("script_finished")
                and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            ):
                return time.perf_counter() - start

    def upload(self, name, content, until=None):
        request = BackMsg()
        request.file_urls_request.request_id, request.file_urls_request.session_id = name, self.session
        request.file_urls_request.file_names.append(name)
        self.socket.send(request.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        (urls,) = message.file_urls_response.file_urls
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        self.http.put(
            self.url + urls.upload_url, files={"file": (name, content)}, headers=token
        ).raise_for_status()
        info = self._state("upload").file_uploader_state_value.uploaded_file_info.add()
        info.name, info.size, info.file_id = name, len(content), urls.file_id
        info.file_urls.CopyFrom(urls)
        return self.run(until=until)

    def press(self, key, option, page="", until=None):
        """Chooses an option of the row of buttons with this key."""
        self._state(f"{key}_en").string_array_value.data.append(option)
        return self.run(page, until)

    @property
    def equation(self):
        (body,) = (
            element.html.body for element in self.elements if 'class="explore-equation"' in element.html.body
        )
        return [
            tuple(map(html.unescape, piece)) for piece in re.findall(r"<span>(.*?) <b>(.*?)</b></span>", body)
        ]

    @property
    def errors(self):
        alerts = [
            element.alert.body for element in self.elements if element.alert.format == element.alert.ERROR
        ]
        return alerts + [
            element.exception.message for element in self.elements if element.HasField("exception")
        ]

    def _state(self, key):
        identifier = self._identifiers[key]
        others = [
            widget
            for widget in self.widgets.widgets
            if widget.id != identifier and not widget.HasField("string_array_value")
        ]
        self.widgets = type(self.widgets)(widgets=others)
        return self.widgets.widgets.add(id=identifier)

    def _receive(self):
        data = self.socket.recv(PATIENCE_SECONDS)
        self.received += data
        return ForwardMsg.FromString(data)


def equation_alone(content, **choices):
    """What the page should show for this file."""
    return equation(rc.analyse(rc.load_table(content), **choices).result, Translator())


def attend(url, number, content, models=("ridge", "lasso"), wait_for_class=lambda: None):
    """Uploads a file whose columns carry the student's number. Gives the seconds of each refit."""
    expected = {model: equation_alone(content, model=model) for model in {"lasso", *models}}
    with Student(url) as student:
        student.upload("data.csv", content)
        assert student.equation == expected["lasso"]
        waits = []
        for model in models:
            wait_for_class()
            waits.append(student.press("model", Translator()(f"model.{model}")))
            assert (student.equation, student.errors) == (expected[model], [])
            assert set(re.findall(rb"_student(\d+)_", student.received)) == {b"%d" % number}
        return waits

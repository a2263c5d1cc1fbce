"""A visitor who speaks Streamlit's websocket protocol, without a browser."""

import asyncio
import time
import urllib.request
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.server import Server


@dataclass
class Visitor:
    server: Server
    socket: ClientConnection
    patience: float  # seconds
    page: str = ""
    query: str = ""
    session: str = ""
    page_hashes: dict[str, str] = field(default_factory=dict)
    widget_ids: dict[str, str] = field(default_factory=dict)  # by key
    figures: dict[str, str] = field(default_factory=dict)  # the metrics of the last run
    errors: list[str] = field(default_factory=list)

    async def open(self, page: str, query: str = "") -> float:
        """Follow a link or, with no query, the menu. Every action returns the seconds it took."""
        self.page, self.query = page, query
        return await self._rerun()

    async def change(self, key: str, **value: Any) -> float:
        return await self._rerun(WidgetState(id=self.widget_ids[key], **value))

    async def upload(self, key: str, name: str, content: bytes) -> float:
        """Needs a server started without XSRF protection, whose cookie only a browser has."""
        request = BackMsg()
        request.file_urls_request.session_id, request.file_urls_request.request_id = (
            self.session,
            name,
        )
        request.file_urls_request.file_names.append(name)
        await self.socket.send(request.SerializeToString())
        while not (message := await self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        part = f'Content-Disposition: form-data; name="file"; filename="{name}"'
        form = f"--edge\r\n{part}\r\n\r\n".encode()
        await self._http("PUT", urls.upload_url, form + content + b"\r\n--edge--\r\n")
        state = WidgetState(id=self.widget_ids[key])
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, file_id=urls.file_id, file_urls=urls
        )
        return await self._rerun(state)

    async def _http(self, method: str, path: str, body: bytes | None = None) -> None:
        headers = {"Content-Type": "multipart/form-data; boundary=edge"}
        request = urllib.request.Request(
            self.server.url + path.lstrip("/"), body, headers, method=method
        )
        (await asyncio.to_thread(urllib.request.urlopen, request)).close()

    async def _receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(await self.socket.recv(decode=False))

    async def _rerun(self, *changed: WidgetState) -> float:
        request = BackMsg()
        request.rerun_script.query_string, request.rerun_script.page_name = self.query, self.page
        request.rerun_script.page_script_hash = self.page_hashes.get(self.page, "")
        request.rerun_script.widget_states.widgets.extend(changed)
        self.figures = {}
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(self.patience):
            while True:
                message = await self._receive()
                if (
                    message.HasField("script_finished")
                    and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
                ):
                    return time.perf_counter() - start
                self._note(message)

    def _note(self, message: ForwardMsg) -> None:
        if message.HasField("new_session"):
            self.session = message.new_session.initialize.session_id
        elif message.HasField("navigation"):
            self.page_hashes = {
                each.url_pathname: each.page_script_hash for each in message.navigation.app_pages
            }
        elif message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        elif kind := message.delta.new_element.WhichOneof("type"):
            element = getattr(message.delta.new_element, kind)
            if kind == "metric":
                self.figures[element.label.replace("\\", "")] = element.body.replace("\\", "")
            elif kind == "exception" or (kind == "alert" and element.format == Alert.ERROR):
                self.errors.append(str(element))
            elif widget_id := getattr(element, "id", ""):
                self.widget_ids[widget_id.split("-", 2)[-1].partition("#")[0]] = widget_id


@asynccontextmanager
async def visiting(server: Server, patience: float = 120) -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with connect(
        address,
        max_size=None,
        compression=None,
        ping_interval=None,
        proxy=None,
        open_timeout=patience,
    ) as socket:
        yield Visitor(server, socket, patience)

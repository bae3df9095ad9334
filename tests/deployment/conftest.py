import pytest

from tests.support.web_proxies import Authority, use_proxy


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(autouse=True)
def _no_inherited_proxy(monkeypatch):
    use_proxy(monkeypatch)

from tests.support.tokens import bearer, token


def test_a_batch_needs_the_access_of_its_action(admin):
    headers = bearer(token(f"{admin.namespace}:write"))
    statuses = {
        action: admin.http.post(
            f"batches/{action}", json={"action": action, "query": "A = 1"}, headers=headers
        ).status_code
        for action in ("terminate", "delete")
    }
    assert statuses == {"terminate": 200, "delete": 403}
    assert admin.post("batches/delete", action="delete", query="A = 1") == {"count": 0}

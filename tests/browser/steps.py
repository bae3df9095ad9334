"""What a person does and looks at on the dashboard."""


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def standing(page):
    return page.locator(".stream span.body")


def status(page):
    return page.locator(".heading .badge")


def banner(page, text):
    return page.locator("main .callout").filter(has_text=text)


def append(api, stream, *bodies, **fields):
    api.post(f"{stream}/records", records=[{"body": body, **fields} for body in bodies])


def act(page, name, confirm=None, *, menu=None, **fields):
    if menu:
        page.get_by_text(menu, exact=True).click()
    button(page, name).click()
    dialog = page.get_by_role("dialog")
    for label, text in fields.items():
        dialog.get_by_label(label).fill(text)
    dialog.get_by_role("button", name=confirm or name).click()


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")

"""What a lecturer's hand does on a slide."""

CONTROLS = {
    "picture": "img",
    "button": "button",
    "list": "select",
    "box": "input:not([type=range]), [contenteditable]",
    "slider": "input[type=range], [role=slider]",
}


def control(page, kind):
    explorer = page.locator(".jp-deck-mod-visible .esl-explorer")
    return explorer.locator(CONTROLS[kind]).filter(visible=True)


def touch(page, kind):
    """Use the first control of a kind, and leave the focus in it."""
    target = control(page, kind).first
    if kind == "list":
        target.focus()
        target.press("ArrowDown")
    elif kind == "slider":
        target.hover()
        box = target.bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2 + 15, box["y"] + box["height"] / 2, steps=2)
        page.mouse.up()
    else:
        target.click(position={"x": 3, "y": 10})


def touch_each_kind_of_control(page):
    if page.locator(".jp-deck-mod-visible .esl-explorer").count():
        for kind in CONTROLS:
            if control(page, kind).count():
                touch(page, kind)


def written(notebook):
    """All that a notebook's author wrote."""
    return [(cell["id"], cell["source"], cell["metadata"]) for cell in notebook.cells()]

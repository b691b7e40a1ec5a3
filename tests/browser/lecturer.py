"""What a lecturer's hand does on a slide."""

CONTROLS = {
    "picture": "img",
    "button": "button",
    "list": "select",
    "box": "input[type=text]",
    "slider": "input[type=range]",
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
    else:  # near the left edge, and on whatever lies there
        target.click(position={"x": 3, "y": 10}, force=True)


def touch_each_kind_of_control(page):
    if not page.locator(".jp-deck-mod-visible .esl-explorer").count():
        return
    for kind in CONTROLS:
        if control(page, kind).count():
            touch(page, kind)
    if (pad := page.locator(".jp-deck-mod-visible .esl-pad")).count():
        pad.click()


def written(notebook):
    """All that a notebook's author wrote."""
    return [(cell["id"], cell["source"], cell["metadata"]) for cell in notebook.cells()]

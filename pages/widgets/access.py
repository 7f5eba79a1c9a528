"""What the person at this browser may do."""


def may_change() -> bool:
    """Whether they may change what is stored. Without sign-in, everyone may."""
    return True

"""Sign-in settings for tests."""

ORIGIN = "https://casetrail.test"
COOKIE_SECRET = "a secret that only these tests use"


def secrets(*, auth=(), team=()):
    """Sound ones, with these changes. None removes a key."""
    sound = {
        "auth": {
            "redirect_uri": f"{ORIGIN}/oauth2callback",
            "cookie_secret": COOKIE_SECRET,
            "client_id": "casetrail",
            "client_secret": "the client's secret",
            "server_metadata_url": "https://provider.test/.well-known/openid-configuration",
        }
        | dict(auth),
        "team": {"reviewers": ["Clerk@Example.org"], "viewers": ["viewer@example.org"]}
        | dict(team),
    }
    return {
        name: {key: value for key, value in section.items() if value is not None}
        for name, section in sound.items()
    }

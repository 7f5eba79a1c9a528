import pytest

from core.server.team import Member, NotAdmittedError, SetupError, team_of
from core.workspace.history import LONGEST_NAME, person
from tests.team_secrets import ORIGIN, secrets


def admit(email, team=(), **claims):
    return team_of(secrets(team=team)).admit({"email": email, "email_verified": True} | claims)


def test_the_list_gives_the_role_whatever_the_letter_case():
    assert admit("cLERK@example.ORG", name="A Clerk") == Member(
        "A Clerk", "clerk@example.org", True
    )
    assert admit("Viewer@example.org") == Member("", "viewer@example.org", False)
    assert admit("É@example.org", {"viewers": ["é@example.org"]}).email == "é@example.org"


def test_someone_on_both_lists_is_a_viewer():
    assert not admit("clerk@example.org", {"viewers": ["clerk@example.org"]}).is_reviewer


@pytest.mark.parametrize(
    "email",
    ["other@example.org", "cler\N{KELVIN SIGN}@example.org", "clerk@example.org.test", "", None],
)
def test_other_addresses_are_refused(email):
    with pytest.raises(NotAdmittedError):
        admit(email)


@pytest.mark.parametrize("verified", [False, "false", None, 1])
def test_an_unverified_address_is_refused(verified):
    with pytest.raises(NotAdmittedError, match="not verified"):
        admit("clerk@example.org", email_verified=verified)


def test_another_claim_can_vouch_for_the_address():
    assert admit("clerk@example.org", {"verified_claim": "checked"}, checked="true").is_reviewer
    with pytest.raises(NotAdmittedError):
        admit("clerk@example.org", {"verified_claim": "checked"})


def test_a_chosen_name_cannot_pass_for_another_member():
    posing = admit("clerk@example.org", name="Head\n<head@example.org>\u202e" + "x" * 999).signature
    assert posing.startswith("Head head@example.org xx")
    assert posing.endswith("x <clerk@example.org>")
    assert len(posing) <= LONGEST_NAME


def test_a_person_is_their_address():
    def who(name, email):
        return person(Member(name, email, True).signature)

    assert who("Clerk", "a@example.org") != who("Clerk", "b@example.org")
    assert who("Clerk", "a@example.org") == who("Head", "a@example.org") == who("", "a@example.org")


@pytest.mark.parametrize(
    ("broken", "said"),
    [
        ({"auth": secrets()["auth"]}, r"lack \[team\]"),
        ({"team": secrets()["team"]}, r"lack \[auth\]"),
        (secrets(auth={"client_id": None, "client_secret": " "}), "client_id and client_secret"),
        (secrets(auth={"cookie_secret": "short"}), "32 random"),
        (secrets(auth={"redirect_uri": "http://casetrail.test/oauth2callback"}), "https://"),
        (secrets(auth={"server_metadata_url": "http://provider.test"}), "https://"),
        (secrets(auth={"redirect_uri": f"{ORIGIN}:x/"}), "not a web address"),
        (secrets(auth={"redirect_uri": f"{ORIGIN}:443/"}), f"as {ORIGIN}/oauth2callback"),
        (secrets(team={"reviewers": None, "viewers": []}), "names nobody"),
        (secrets(team={"reviewer": ["a@example.org"]}), "not “reviewer”"),
        (secrets(team={"viewers": "a@example.org"}), "is a list"),
        (secrets(team={"viewers": ["*@example.org"]}), "not one e-mail address"),
        (secrets(team={"hours": 0}), "above 0"),
        (secrets(team={"hours": float("nan")}), "above 0"),
        (secrets(team={"verified_claim": "is_logged_in"}), "provider's claims"),
    ],
)
def test_a_faulty_set_up_is_refused_by_name(broken, said):
    with pytest.raises(SetupError, match=said):
        team_of(broken)

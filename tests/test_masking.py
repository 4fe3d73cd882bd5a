import pytest

from hindsift.masking import MASK, mask

# Joined at run time so that secret scanners do not take the samples for real keys.
BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("use ", "sk-" + BODY, " here"),
        ("密钥", "sk-ant-api03-" + BODY, "别泄露"),
        ("", "ghp_" + BODY, "."),
        ("(", "tvly-dev-" + BODY, ")"),
        ("id ", "AKIA" + "IOSFODNN7EXAMPLE", ""),
        ("", "0123456789abcdef" * 2 + ".AbCdEfGh12345678", ""),
        ("jwt ", f"eyJ{BODY}.eyJ{BODY}.{BODY}", ""),
        ("Authorization: Bearer ", BODY, "\nAccept: */*"),
        ("postgres://admin:", "p@ss:w0rd", "@db.internal/app"),
        ("export AWS_SECRET_ACCESS_KEY=", "wJalr/K7MDENG+bPxRfiCY", "\n"),
        ('{"apiKey": "', "0b9c7d1e-55aa-4e0f-9d31-2f6c1a7b8e90", '"}'),
        ('{\\"password\\": \\"', "correct horse", '\\"}'),
        ("DB_PASSWORD=", "swordfish", ""),
        ("my password is ", "hunter2!x", ""),
        ("数据库密码是", "Abc12345", "，记住"),
        ("token = os.getenv('T') or ", "ghp_" + BODY, ""),
        ("mysql --password ", "s3cretpw", " db"),
    ],
)
def test_the_secret_goes_and_the_rest_stays(before, secret, after):
    assert mask(before + secret + after) == before + MASK + after
    assert mask(before + MASK + after) == before + MASK + after


@pytest.mark.parametrize(
    "text",
    [
        "the task-runner-configuration-file is risk-free",
        "api_key = os.environ['DEEPSEEK_API_KEY']",
        "token = lexer.next_token()",
        "max_token: 4096",
        "The password is required.",
        "def login(password: str)",
        "TOKEN=$GITHUB_TOKEN",
        "commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
        "https://example.org:8443/a@b",
        "a clearer understanding of bearer authentication",
        "const seen: { [key: string]: number } = {}",
        "tf.function(output_signature=output_signature)",
        'sort_key = "created_at"',
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


def test_a_private_key_goes_whole_and_later_lines_keep_their_numbers():
    key = f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----"
    assert mask(f"key:\n{key}\ndone").split("\n") == ["key:", MASK, "", "", "done"]

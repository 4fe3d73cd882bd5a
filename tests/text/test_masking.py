import pytest

from hindsift.text.masking import MASK, mask, without_keys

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
        ('{"command": "cat <<E\\n', "sk-" + BODY, '\\nE"}'),
        ("\x1b[32m", "ghp_" + BODY, "\x1b[0m"),
        ("?q=use%20", "sk-" + BODY, "&b=1"),
        ("Why does ", "sk-a1B2c3D4", "…"),
        ('connect(password="', "hunter", ""),
        ("postgres://admin:", "hunter2", "…"),
        ('os.environ["EXA_API_KEY"] = "', BODY, '"'),
        ('api_key: str = "', BODY, '"'),
        ("OPENAI_KEY_PROD=", BODY, "\n"),
        ("SECRET_KEY_BASE=", "0b9c7d1e55aa4e0f9d312f6c1a7b8e90", ""),
        ("Here is my Exa key, keep it safe:\n\n", "0b9c7d1e-55aa-4e0f-9d31-2f6c1a7b8e90", "\nthanks"),
        ("我的密钥 ", BODY, " 帮我试试"),
        ("账号 root 密码 ", "Abc12345", ""),
        ("- name: API_TOKEN\n  value: ", BODY, ""),
        ("| token | ", BODY, " |"),
        ('client.setApiKey("', BODY, '");'),
        ('{"auth": "', "dXNlcjpodW50ZXIy", '"}'),
        ('{"Authorization": "Basic ', "dXNlcjpodW50ZXIy", '"}'),
        ("authorization: BEARER ", BODY, ""),
        ("machine example.org login bob password ", "hunter22", "\n"),
        ("the password for the staging db is ", "hunter2!x", ""),
        ("user: bob pass: ", "hunter2!x", ""),
        ("Server=db;Uid=sa;Pwd=", "hunter2!x", ";Database=app"),
        ("password=", "1234", ""),
        ("PASSWORD=", "ab3d,ef9h", "\n"),
        ("mysql -u root -p", "s3cretpw", " app"),
        ("sshpass -p '", "s3cret pw", "' ssh host"),
        ("redis-cli -h cache -a ", "s3cretpw", " ping"),
        ("curl -s -u bob:", "s3cretpw", " https://example.org"),
        ("CREATE USER bob IDENTIFIED BY '", "swordfish", "';"),
        ("<password>", "swordfish", "</password>"),
        ("https://", BODY, "@o1.ingest.example.org/42"),
        ("bot123456789:AA", BODY, "/getMe"),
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
        "The keyboard code is in src/components/v2/KeyboardShortcutHandler2024.tsx",
        "tokenizer = load('sentence-transformers/all-MiniLM-L6-v2')",
        "The token fix is https://github.com/org/repo/commit/3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
        "keyboard 0b9c7d1e-55aa-4e0f-9d31-2f6c1a7b8e90 is paired",
        "PWD=/home/dev/project",
        "mysql -u root -p app",
        "Reset the password using the link, and the tests pass 100% of the time",
        "see http://localhost:8080",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


def test_a_web_query_loses_only_what_is_surely_a_secret():
    assert without_keys(f"invalid key sk-{BODY} 401") == "invalid key  401"
    assert without_keys("postgres://bob:hunter2@db refused") == "postgres://bob:@db refused"
    for query in ("forgot password: windows11", "react key=index-value", "sk-learn-pipeline-tutorial"):
        assert without_keys(query) == query


def test_a_private_key_goes_whole_and_later_lines_keep_their_numbers():
    key = f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----"
    assert mask(f"key:\n{key}\ndone").split("\n") == ["key:", MASK, "", "", "done"]

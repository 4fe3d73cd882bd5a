import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hindsift.text.masking import MASK, holds_secret, is_secret_name, mask, without_keys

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


@pytest.mark.parametrize(
    ("tail", "secret"),
    [
        ("me:pw@a.test/", True),
        ("a.test/?access_token=abc", True),
        ("a.test/?apiKey=abc", True),
        ("a.test/f?X-Amz-Signature=abc", True),
        ("a.test/#id_token=abc", True),
        ("a.test/a;jsessionid=abc", True),
        ("a.test/reset/9f8e7d6c5b4a39281706f5e4", True),
        ("a.test/x/ghp_" + "a1" * 18, True),
        ("a.test/cb?code=" + BODY, True),
        ("a.test/?sessionid=" + BODY, True),
        ("a.test/?t=hf_" + BODY, True),
        ("a.test/sk_live_" + BODY, True),
        ("a.test/?code=404&key=name&page_token=2", False),
        ("a.test/@me/token?q=password&keyword=x&author=me&monkey=1", False),
        ("a.test/commit/" + "a1" * 20, False),
        ("a.test/docs/sk-learn-is-a-library-for-machine-learning", False),
    ],
)
def test_secrets_in_addresses(tail, secret):
    assert holds_secret("https://" + tail) is secret
    assert (MASK in mask("https://" + tail)) is secret


PASSWORD = "Tr0ub" + "8OY9TC9"
PLACES = [
    "USER=bob\nPASS={}",
    "root:{}@tcp(db.example:3306)/app",
    'env:\n  - name: DB_PASSWORD\n    value: "{}"',
    "    7→  - name: SMTP_PASS\n    8→    value: {}",
    '{{"name": "DB_PASSWORD", "value": "{}"}}',
    '{{"user":"a","pass":"{}"}}',
    "define('DB_PASSWORD', '{}');",
    'os.getenv("DB_PASSWORD", "{}")',
    "process.env.DB_PASSWORD || '{}'",
    "${{DB_PASSWORD:-{}}}",
    '<property name="password" value="{}"/>',
    '<add key="ClearTextPassword" value="{}" />',
    "<key>Password</key>\n<string>{}</string>",
    "<db:adminPassword>{}</db:adminPassword>",
    "password: |\n  {}\nport: 5",
    "[client]\npassword = {}\n",
    "spring.datasource.password={}",
    'clientSecret := "{}"',
    "'password' => '{}',",
    'conn.setPassword("{}")',
    'requests.get(url, auth=("bob", "{}"))',
    "ENV DB_PASSWORD {}",
    "requirepass {}",
    "PGPASSWORD={} psql -h db",
    "host=db password={} dbname=app",
    "Server=db;User Id=sa;Password={};",
    "redis://:{}@cache:6379/0",
    "jdbc:mysql://db/app?user=a&password={}&ssl=true",
    "sqlplus scott/{}@orcl",
    "db.example:5432:app:bob:{}",
    "machine h.example\n  login bob\n  password {}\n",
    "command: docker login -u a -p {} r.example\ndescription: Log in",
    "curl -s \\\n  --user bob:{} https://example.org",
    "mongosh -u a -p '{}'",
    "sqlcmd -S db -U sa -P {}",
    "tool --db-password {} --verbose",
    "keytool -list -storepass {}",
    "openssl rsa -passin pass:{} -in a.pem",
    "echo '{}' | sudo -S ls",
    "ALTER ROLE bob PASSWORD '{}';",
    "kind: Secret\nmetadata:\n  name: db\nstringData:\n  anything: {}\n",
    "**Password:** {}",
    "账号admin密码{}",
    "密码：\n{}",
    "密碼：{}",
    "token是{}",
    "API key：{}",
    "STRIPE_KEY={}",
    "口令改成了 {}",
]


@pytest.mark.parametrize("place", PLACES)
def test_a_password_is_known_by_its_place(place):
    assert mask(place.format(PASSWORD)) == place.format(MASK)
    assert mask(place.format(MASK)) == place.format(MASK)


@pytest.mark.parametrize(
    "value",
    [
        "xK9m(Lq2vT!4",
        "aB3[q2vT!4zz",
        "%x9Lq2vTm7",
        "$x9Lq2vTm8",
        "purple_monkey_dishwasher",
        "Zk3q/9vLm2+X",
        "88213579",
    ],
)
@pytest.mark.parametrize(
    "place", ["DB_PASSWORD={}", "DB_PASSWORD='{}'", "password: {}\n", "postgres://app:{}@db.example:5432/x", "密码：{}"]
)
def test_a_password_may_look_like_anything(place, value):
    assert mask(place.format(value)) == place.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "--- PASS: TestReadsVersion2 (0.01s)",
        "connect(user=user, password=password)",
        "    password = form.cleaned_data['password']",
        "Password: hashed,",
        "API_KEY=your-api-key-here",
        "DB_PASSWORD=${DB_PASSWORD}",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "PASSWORD_FILE=/run/secrets/db",
        "postgres://user:<password>@host/db",
        "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
        'fields = ["username", "password", "email"]',
        '"input_tokens": 1234567890, "key": "0b9c7d1e-55aa-4e0f-9d31-2f6c1a7b8e90"',
        "3f2a9c1 Refresh the token\n3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39 Add a key",
        "docker run -p 8080:80 -u 1000:1000 app && mkdir -p build/out",
        'if line.startswith("-----BEGIN PRIVATE KEY-----"):\n    return parse(line)',
        "密码使用 bcrypt 加密，密码长度 8-20 位",
    ],
)
def test_code_and_placeholders_stay_readable(text):
    assert mask(text) == text


def test_a_private_key_that_was_cut_goes_from_either_end():
    assert BODY not in mask(f"-----BEGIN OPENSSH PRIVATE KEY-----\n{BODY}\n{BODY}")
    assert mask(f"{BODY}\n{BODY}\nAb==\n-----END PRIVATE KEY-----").startswith(f"{MASK}\n" * 3)


def test_names_of_secrets():
    assert all(map(is_secret_name, ["EXA_KEY", "apiKey", "--client-secret", "Authorization", "DB_PASS", "GITHUB_PAT"]))
    assert not any(map(is_secret_name, ["MAX_TOKENS", "--sort-key", "KEYBOARD", "TOKEN_FILE", "--auth", "PATH"]))


_PIECES = [*PLACES, "sk-", BODY, "key", "-----END PRIVATE KEY", "-----BEGIN PRIVATE KEY-----", *"\n\"'\\=:密\ud800 "]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3)).map("".join))
def test_any_text_keeps_its_lines_and_loses_a_token(text):
    masked = mask(f"{text} ghp_{BODY[::-1]} {text}")
    assert masked.count("\n") == 2 * text.count("\n")
    assert BODY[::-1] not in masked

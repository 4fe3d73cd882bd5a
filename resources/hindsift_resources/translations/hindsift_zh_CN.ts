<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>Hindsift</name>
    <message>
      <source>! {provider} blocked</source>
      <translation>! {provider} 被拦截</translation>
    </message>
    <message>
      <source>! {provider} failed</source>
      <translation>! {provider} 失败</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Research</source>
      <translation>研究(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Session</source>
      <translation>会话(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>0 turns the cache off.</source>
      <translation>设为 0 则关闭缓存。</translation>
    </message>
    <message>
      <source>1 change</source>
      <translation>1 处改动</translation>
    </message>
    <message>
      <source>1 edit failed</source>
      <translation>1 次编辑失败</translation>
    </message>
    <message>
      <source>1 file</source>
      <translation>1 个文件</translation>
    </message>
    <message>
      <source>1 fork</source>
      <translation>1 个分支</translation>
    </message>
    <message>
      <source>1 image</source>
      <translation>1 张图片</translation>
    </message>
    <message>
      <source>1 match</source>
      <translation>1 处匹配</translation>
    </message>
    <message>
      <source>1 message</source>
      <translation>1 条消息</translation>
    </message>
    <message>
      <source>1 more line</source>
      <translation>还有 1 行</translation>
    </message>
    <message>
      <source>1 session</source>
      <translation>1 个会话</translation>
    </message>
    <message>
      <source>1 step declined</source>
      <translation>1 步被拒绝</translation>
    </message>
    <message>
      <source>A Quick search goes down this list until one answers. Open a provider for its key and address.</source>
      <translation>快速搜索会按此列表依次尝试，直到有搜索源响应。展开搜索源可设置其密钥和地址。</translation>
    </message>
    <message>
      <source>A User-Agent is one line of ASCII text.</source>
      <translation>User-Agent 必须是单行 ASCII 文本。</translation>
    </message>
    <message>
      <source>A backup of this machine is restored, not added. Use Restore, or name another machine.</source>
      <translation>本机的备份应当恢复，而不是添加。请使用“恢复”，或填写其他机器的名称。</translation>
    </message>
    <message>
      <source>A claim can have {limit} characters at most. Split this one.</source>
      <translation>每条论断最多 {limit} 个字符，请将其拆分。</translation>
    </message>
    <message>
      <source>A claim, in one sentence</source>
      <translation>用一句话写出论断</translation>
    </message>
    <message>
      <source>A connected agent can search sessions and the web, and check claims. What it reads goes to its model provider, with secrets masked.</source>
      <translation>连接后，智能体可以搜索会话和网络，还能核查论断。它读到的内容会在遮蔽机密信息后发送给其模型服务商。</translation>
    </message>
    <message>
      <source>A line is longer than {size} MB.</source>
      <translation>有一行的长度超过 {size} MB。</translation>
    </message>
    <message>
      <source>A link that holds a password or token was not fetched.</source>
      <translation>含有密码或令牌的链接未被抓取。</translation>
    </message>
    <message>
      <source>A list can give high, medium or low, not “{value}”.</source>
      <translation>列表的评级只能是 high、medium 或 low，不能是“{value}”。</translation>
    </message>
    <message>
      <source>A list may be {size} MB at most.</source>
      <translation>列表不能超过 {size} MB。</translation>
    </message>
    <message>
      <source>A list’s address</source>
      <translation>列表的网址</translation>
    </message>
    <message>
      <source>A longer wait fails at once.</source>
      <translation>如需等待更久，则直接失败。</translation>
    </message>
    <message>
      <source>A pattern can have at most {most} characters.</source>
      <translation>表达式最多 {most} 个字符。</translation>
    </message>
    <message>
      <source>A personal or self-published page on {site}, with no editor.</source>
      <translation>这是 {site} 上的个人或自媒体页面，没有编辑把关。</translation>
    </message>
    <message>
      <source>A phrase</source>
      <translation>完整短语</translation>
    </message>
    <message>
      <source>A program, or https://…</source>
      <translation>程序，或 https://…</translation>
    </message>
    <message>
      <source>A prompt that matches one of these regular expressions was not typed by you, and is not searched.</source>
      <translation>与其中任一正则表达式匹配的提问不视为由你输入，不参与搜索。</translation>
    </message>
    <message>
      <source>A prompt that opens with one of these was not typed by you, and is not searched.</source>
      <translation>以其中任一项开头的提问不视为由你输入，不参与搜索。</translation>
    </message>
    <message>
      <source>A rating is about the site, not about this page.</source>
      <translation>评级针对的是网站，而非这个网页。</translation>
    </message>
    <message>
      <source>A search API. Free up to a daily cap without a key; with a key, searches use your credits.</source>
      <translation>搜索 API。无密钥时每日有免费额度，使用密钥则消耗你的点数。</translation>
    </message>
    <message>
      <source>A search can have up to {most} characters; this one has {count}.</source>
      <translation>搜索内容最多 {most} 个字符，当前有 {count} 个。</translation>
    </message>
    <message>
      <source>A search costs money</source>
      <translation>搜索需要付费</translation>
    </message>
    <message>
      <source>A search is within “everything”, “talk”, “commands” or “files”, not “{within}”.</source>
      <translation>搜索范围是“everything”、“talk”、“commands”或“files”，不能是“{within}”。</translation>
    </message>
    <message>
      <source>A search service for agents, free through its MCP server.</source>
      <translation>面向智能体的搜索服务，可通过其 MCP 服务器免费使用。</translation>
    </message>
    <message>
      <source>A secure connection to {host} could not be made.</source>
      <translation>无法与 {host} 建立安全连接。</translation>
    </message>
    <message>
      <source>A site can be given block, lower, raise or pin, not “{value}”.</source>
      <translation>对网站的操作只能是 block、lower、raise 或 pin，不能是“{value}”。</translation>
    </message>
    <message>
      <source>A site, such as example.org</source>
      <translation>网站，例如 example.org</translation>
    </message>
    <message>
      <source>A tag cannot be empty.</source>
      <translation>标签不能为空。</translation>
    </message>
    <message>
      <source>A trail needs a title.</source>
      <translation>研究记录需要有标题。</translation>
    </message>
    <message>
      <source>A verdict is about this page’s words, not about the truth.</source>
      <translation>结论只反映此网页的说法，不代表事实真伪。</translation>
    </message>
    <message>
      <source>A web query can have at most {count} characters.</source>
      <translation>网络查询最多 {count} 个字符。</translation>
    </message>
    <message>
      <source>A zip or JSON file from ChatGPT, Claude.ai, DeepSeek or DeepSeek Harness.</source>
      <translation>从 ChatGPT、Claude.ai、DeepSeek 或 DeepSeek Harness 导出的 zip 或 JSON 文件。</translation>
    </message>
    <message>
      <source>About Hindsift</source>
      <translation>关于 Hindsift</translation>
    </message>
    <message>
      <source>Actual size</source>
      <translation>实际大小</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Add a backup</source>
      <translation>添加备份</translation>
    </message>
    <message>
      <source>Add a claim</source>
      <translation>添加论断</translation>
    </message>
    <message>
      <source>Add a file</source>
      <translation>添加文件</translation>
    </message>
    <message>
      <source>Add a folder</source>
      <translation>添加文件夹</translation>
    </message>
    <message>
      <source>Add a folder or an export below.</source>
      <translation>请在下方添加文件夹或导出文件。</translation>
    </message>
    <message>
      <source>Add a folder…</source>
      <translation>添加文件夹…</translation>
    </message>
    <message>
      <source>Add a home</source>
      <translation>添加主文件夹</translation>
    </message>
    <message>
      <source>Add a note…</source>
      <translation>添加备注…</translation>
    </message>
    <message>
      <source>Add a query</source>
      <translation>添加查询</translation>
    </message>
    <message>
      <source>Add a secret</source>
      <translation>添加机密项</translation>
    </message>
    <message>
      <source>Add a server</source>
      <translation>添加服务器</translation>
    </message>
    <message>
      <source>Add a source</source>
      <translation>添加来源</translation>
    </message>
    <message>
      <source>Add an agent's folder</source>
      <translation>添加智能体的文件夹</translation>
    </message>
    <message>
      <source>Add more</source>
      <translation>添加更多</translation>
    </message>
    <message>
      <source>Add this MCP server in its own settings</source>
      <translation>请在其自身的设置中添加此 MCP 服务器</translation>
    </message>
    <message>
      <source>Add words from its conversation to its web searches</source>
      <translation>从其对话中为网络搜索补充关键词</translation>
    </message>
    <message>
      <source>Add words from the conversation</source>
      <translation>从对话中补充关键词</translation>
    </message>
    <message>
      <source>Added context</source>
      <translation>附加上下文</translation>
    </message>
    <message>
      <source>Address</source>
      <translation>地址</translation>
    </message>
    <message>
      <source>Address without a key</source>
      <translation>无密钥时的地址</translation>
    </message>
    <message>
      <source>Adds no words</source>
      <translation>无补充词</translation>
    </message>
    <message>
      <source>Adds:</source>
      <translation>补充词：</translation>
    </message>
    <message>
      <source>Advertising, a shop listing or a press release on {site}.</source>
      <translation>这是 {site} 上的广告、商品页或新闻通稿。</translation>
    </message>
    <message>
      <source>Agent</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Agents</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Agents on this computer</source>
      <translation>本机上的智能体</translation>
    </message>
    <message>
      <source>All</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>All agents</source>
      <translation>全部智能体</translation>
    </message>
    <message>
      <source>All are asked at once, even one that is off above. A paid one bills each query.</source>
      <translation>同时查询所有选中的搜索源，即使已在上方停用。付费搜索源按每条查询计费。</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>All providers’ answers</source>
      <translation>所有搜索源的响应</translation>
    </message>
    <message>
      <source>Allow a host</source>
      <translation>允许访问主机</translation>
    </message>
    <message>
      <source>Also answer its own web search</source>
      <translation>同时接管其内置的网络搜索</translation>
    </message>
    <message>
      <source>Also erase those that exist nowhere else</source>
      <translation>同时抹除别处已不存在的会话</translation>
    </message>
    <message>
      <source>Also index tool calls and results</source>
      <translation>同时为工具调用及结果建立索引</translation>
    </message>
    <message>
      <source>Also list subagents and other automated threads</source>
      <translation>同时列出子智能体和其他自动运行的会话</translation>
    </message>
    <message>
      <source>Also share sessions from</source>
      <translation>同时共享这些来源的会话</translation>
    </message>
    <message>
      <source>Also share these projects</source>
      <translation>同时共享这些项目</translation>
    </message>
    <message>
      <source>Also take its sharing with agents, commands and addresses</source>
      <translation>同时采用其中的智能体共享范围、命令和地址</translation>
    </message>
    <message>
      <source>An MCP server that you added.</source>
      <translation>你添加的 MCP 服务器。</translation>
    </message>
    <message>
      <source>An address with a password in it cannot be saved, because settings are a plain file.</source>
      <translation>设置以明文保存，因此不能保存含有密码的地址。</translation>
    </message>
    <message>
      <source>An agent always sees its own. What it reads goes to its model provider.</source>
      <translation>智能体始终能看到自己的会话。它读到的内容会发送给其模型服务商。</translation>
    </message>
    <message>
      <source>An agent’s folder</source>
      <translation>智能体的文件夹</translation>
    </message>
    <message>
      <source>An earlier file is kept as {path}.</source>
      <translation>原有文件已保留为 {path}。</translation>
    </message>
    <message>
      <source>An entry of a trail needs a kind, some text, and the role user or assistant.</source>
      <translation>研究记录的条目需要有类型、文本和角色（user 或 assistant）。</translation>
    </message>
    <message>
      <source>An export</source>
      <translation>导出文件</translation>
    </message>
    <message>
      <source>An export is “markdown” or “html”, not “{form}”.</source>
      <translation>导出格式是“markdown”或“html”，而不是“{form}”。</translation>
    </message>
    <message>
      <source>An image that cannot be shown</source>
      <translation>无法显示的图片</translation>
    </message>
    <message>
      <source>An independent index. It needs a key, and each search is billed.</source>
      <translation>拥有独立索引。需要密钥，按次计费。</translation>
    </message>
    <message>
      <source>An opinion piece or blog on {site}, not its reporting or research.</source>
      <translation>这是 {site} 上的评论或博客，并非其报道或研究。</translation>
    </message>
    <message>
      <source>Another Hindsift is installing the models. Try again when it has finished.</source>
      <translation>另一个 Hindsift 正在安装模型。请等它完成后重试。</translation>
    </message>
    <message>
      <source>Another machine’s backup</source>
      <translation>其他机器的备份</translation>
    </message>
    <message>
      <source>Another machine’s home folder</source>
      <translation>其他机器的主文件夹</translation>
    </message>
    <message>
      <source>Another session goes on here, and the file may have changed in between.</source>
      <translation>从这里起是另一个会话，其间文件可能有过改动。</translation>
    </message>
    <message>
      <source>Another way to ask</source>
      <translation>换一种问法</translation>
    </message>
    <message>
      <source>Answers on {site} are written and voted on by its community.</source>
      <translation>{site} 上的回答由社区撰写并投票。</translation>
    </message>
    <message>
      <source>Any OpenAI-compatible endpoint, such as https://api.deepseek.com or http://localhost:11434/v1.</source>
      <translation>任何兼容 OpenAI 的接口，例如 https://api.deepseek.com 或 http://localhost:11434/v1。</translation>
    </message>
    <message>
      <source>Any language</source>
      <translation>语言不限</translation>
    </message>
    <message>
      <source>Any project</source>
      <translation>项目不限</translation>
    </message>
    <message>
      <source>Any site</source>
      <translation>网站不限</translation>
    </message>
    <message>
      <source>Any time</source>
      <translation>时间不限</translation>
    </message>
    <message>
      <source>Anyone</source>
      <translation>发言者不限</translation>
    </message>
    <message>
      <source>Anyone can edit {site}. Follow its references.</source>
      <translation>任何人都可以编辑 {site}，请查阅其参考文献。</translation>
    </message>
    <message>
      <source>Anyone can post on {site}, and posts are not checked.</source>
      <translation>任何人都可以在 {site} 发帖，内容未经核实。</translation>
    </message>
    <message>
      <source>Anyone can publish code on {site}. It depends on the project.</source>
      <translation>任何人都可以在 {site} 发布代码，是否可信取决于具体项目。</translation>
    </message>
    <message>
      <source>Anyone can set up a site under {site}. It depends on the author.</source>
      <translation>任何人都可以在 {site} 下建站，是否可信取决于作者。</translation>
    </message>
    <message>
      <source>Anywhere</source>
      <translation>通用</translation>
    </message>
    <message>
      <source>Appearance</source>
      <translation>外观</translation>
    </message>
    <message>
      <source>Apply</source>
      <translation>应用</translation>
    </message>
    <message>
      <source>Arguments</source>
      <translation>命令参数</translation>
    </message>
    <message>
      <source>Article</source>
      <translation>正文</translation>
    </message>
    <message>
      <source>Artifact</source>
      <translation>作品</translation>
    </message>
    <message>
      <source>As it stood at {time} in “{title}”.</source>
      <translation>这是它在“{title}”中 {time} 时的内容。</translation>
    </message>
    <message>
      <source>As the endpoint names it.</source>
      <translation>按该接口中的名称填写。</translation>
    </message>
    <message>
      <source>Ask the providers again, even for a search that was just made.</source>
      <translation>即使刚刚搜索过，也重新向搜索源查询。</translation>
    </message>
    <message>
      <source>Ask {provider} earlier</source>
      <translation>上移 {provider}</translation>
    </message>
    <message>
      <source>Ask {provider} later</source>
      <translation>下移 {provider}</translation>
    </message>
    <message>
      <source>Asking the judge about an invented claim…</source>
      <translation>正在用一条虚构的论断询问评判模型…</translation>
    </message>
    <message>
      <source>Asking {provider}…</source>
      <translation>正在请求 {provider}…</translation>
    </message>
    <message>
      <source>Assistant</source>
      <translation>助手</translation>
    </message>
    <message>
      <source>Auto tries the plain search, then the Messages route if the key has only a Coding Plan.</source>
      <translation>“自动”会先尝试普通搜索；如果密钥只有 Coding Plan，则改用 Messages 接口。</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>后退</translation>
    </message>
    <message>
      <source>Back to the default</source>
      <translation>恢复默认值</translation>
    </message>
    <message>
      <source>Back to the parent session</source>
      <translation>返回父会话</translation>
    </message>
    <message>
      <source>Back up the library</source>
      <translation>备份资料库</translation>
    </message>
    <message>
      <source>Back up the library…</source>
      <translation>备份资料库…</translation>
    </message>
    <message>
      <source>Backing up…</source>
      <translation>正在备份…</translation>
    </message>
    <message>
      <source>Best match</source>
      <translation>最相关</translation>
    </message>
    <message>
      <source>Billed to your balance or Coding Plan. In China, set the address to https://open.bigmodel.cn.</source>
      <translation>从你的余额或 Coding Plan 中扣费。在中国大陆，请将地址设为 https://open.bigmodel.cn。</translation>
    </message>
    <message>
      <source>Block</source>
      <translation>屏蔽</translation>
    </message>
    <message>
      <source>Blocked</source>
      <translation>被拦截</translation>
    </message>
    <message>
      <source>Bookmark</source>
      <translation>加书签</translation>
    </message>
    <message>
      <source>Bookmark this message</source>
      <translation>为这条消息加书签</translation>
    </message>
    <message>
      <source>Bookmarks</source>
      <translation>书签</translation>
    </message>
    <message>
      <source>Brief</source>
      <translation>简报</translation>
    </message>
    <message>
      <source>Brief the top {count}</source>
      <translation>为前 {count} 条生成简报</translation>
    </message>
    <message>
      <source>Brief this page</source>
      <translation>生成简报</translation>
    </message>
    <message>
      <source>Browser panel</source>
      <translation>浏览面板</translation>
    </message>
    <message>
      <source>Browse…</source>
      <translation>浏览…</translation>
    </message>
    <message>
      <source>Cache</source>
      <translation>缓存</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancelled</source>
      <translation>已取消</translation>
    </message>
    <message>
      <source>Cancelled.</source>
      <translation>已取消。</translation>
    </message>
    <message>
      <source>Cannot add {name}</source>
      <translation>无法添加 {name}</translation>
    </message>
    <message>
      <source>Cannot add {path}. {reason}</source>
      <translation>无法添加 {path}。{reason}</translation>
    </message>
    <message>
      <source>Cannot download {name} from {address} ({reason}). Try again, set a mirror as models.base_url, or install from a folder.</source>
      <translation>无法从 {address} 下载 {name}（{reason}）。请重试，或在 models.base_url 中设置镜像，或从文件夹安装。</translation>
    </message>
    <message>
      <source>Cannot read this page</source>
      <translation>无法读取此网页</translation>
    </message>
    <message>
      <source>Cannot read {path}: {reason}</source>
      <translation>无法读取 {path}：{reason}</translation>
    </message>
    <message>
      <source>Cannot read {path}: {reason}.</source>
      <translation>无法读取 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Cannot recover {name}</source>
      <translation>无法找回 {name}</translation>
    </message>
    <message>
      <source>Cannot restore {name}</source>
      <translation>无法恢复 {name}</translation>
    </message>
    <message>
      <source>Cannot restore {path}: {reason}.</source>
      <translation>无法恢复 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Cannot search</source>
      <translation>无法搜索</translation>
    </message>
    <message>
      <source>Cannot use {path} ({reason}). Correct it, or delete it to use the defaults.</source>
      <translation>无法使用 {path}（{reason}）。请修正该文件，或将其删除以使用默认值。</translation>
    </message>
    <message>
      <source>Cannot use {path} ({reason}). It was left as it is.</source>
      <translation>无法使用 {path}（{reason}）。该文件未做改动。</translation>
    </message>
    <message>
      <source>Cannot use {path}: {reason}. Check that the disk has free space and can be written.</source>
      <translation>无法使用 {path}：{reason}。请确认磁盘有可用空间且可写入。</translation>
    </message>
    <message>
      <source>Cannot write {path}: {reason}.</source>
      <translation>无法写入 {path}：{reason}。</translation>
    </message>
    <message>
      <source>Canvas</source>
      <translation>画布</translation>
    </message>
    <message>
      <source>Changed a file</source>
      <translation>改过某个文件</translation>
    </message>
    <message>
      <source>Changed files</source>
      <translation>改动的文件</translation>
    </message>
    <message>
      <source>Changed {files}</source>
      <translation>改动了 {files}</translation>
    </message>
    <message>
      <source>Changed. The verdict was “{verdict}”, from {passage}</source>
      <translation>有变化。原结论为“{verdict}”，依据是：{passage}</translation>
    </message>
    <message>
      <source>Changed. The verdict was “{verdict}”.</source>
      <translation>有变化。原结论为“{verdict}”。</translation>
    </message>
    <message>
      <source>Changed: {changed} of {total}.</source>
      <translation>共 {total} 条，其中 {changed} 条有变化。</translation>
    </message>
    <message>
      <source>Changes apply at once.</source>
      <translation>更改立即生效。</translation>
    </message>
    <message>
      <source>Characters in an excerpt</source>
      <translation>每段摘录的字符数</translation>
    </message>
    <message>
      <source>Check</source>
      <translation>核查</translation>
    </message>
    <message>
      <source>Check the address and your connection. The web engine reports: {reason}</source>
      <translation>请检查网址和网络连接。网页引擎报告：{reason}</translation>
    </message>
    <message>
      <source>Check this answer</source>
      <translation>核查此回答</translation>
    </message>
    <message>
      <source>Checking</source>
      <translation>核查中</translation>
    </message>
    <message>
      <source>Checking that the server starts…</source>
      <translation>正在检查服务器能否启动…</translation>
    </message>
    <message>
      <source>Choose a folder</source>
      <translation>选择文件夹</translation>
    </message>
    <message>
      <source>Choose a list of sites</source>
      <translation>选择网站列表</translation>
    </message>
    <message>
      <source>Choose dates</source>
      <translation>选择日期</translation>
    </message>
    <message>
      <source>Choose dates…</source>
      <translation>选择日期…</translation>
    </message>
    <message>
      <source>Choose the folder that holds the models</source>
      <translation>选择模型所在的文件夹</translation>
    </message>
    <message>
      <source>Citation copied. Paste it in the search box, or give it to an agent.</source>
      <translation>已复制引用。可粘贴到搜索框，或交给智能体。</translation>
    </message>
    <message>
      <source>Cite</source>
      <translation>引用</translation>
    </message>
    <message>
      <source>Clear the filters</source>
      <translation>清除筛选</translation>
    </message>
    <message>
      <source>Clear the log</source>
      <translation>清空日志</translation>
    </message>
    <message>
      <source>Click a result or a link, or type an address above.</source>
      <translation>点击搜索结果或链接，或在上方输入网址。</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Close the panel</source>
      <translation>关闭面板</translation>
    </message>
    <message>
      <source>Code</source>
      <translation>代码</translation>
    </message>
    <message>
      <source>Code search needs a token, and is not offered to agents. Add a token in Settings.</source>
      <translation>代码搜索需要令牌，且不向智能体开放。请在“设置”中添加令牌。</translation>
    </message>
    <message>
      <source>Code searches a minute</source>
      <translation>每分钟代码搜索次数</translation>
    </message>
    <message>
      <source>Collapse all</source>
      <translation>全部收起</translation>
    </message>
    <message>
      <source>Command or URL</source>
      <translation>命令或网址</translation>
    </message>
    <message>
      <source>Commands</source>
      <translation>命令</translation>
    </message>
    <message>
      <source>Commands, edits, tool output, reasoning and images are not stored.</source>
      <translation>不保存命令、编辑、工具输出、推理和图片。</translation>
    </message>
    <message>
      <source>Commits</source>
      <translation>提交</translation>
    </message>
    <message>
      <source>Connect</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Connect {agent}?</source>
      <translation>要连接 {agent} 吗？</translation>
    </message>
    <message>
      <source>Connected</source>
      <translation>已连接</translation>
    </message>
    <message>
      <source>Connection</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Contents</source>
      <translation>目录</translation>
    </message>
    <message>
      <source>Context</source>
      <translation>上下文</translation>
    </message>
    <message>
      <source>Context compacted</source>
      <translation>上下文已压缩</translation>
    </message>
    <message>
      <source>Continue</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Contradicted</source>
      <translation>相矛盾</translation>
    </message>
    <message>
      <source>Conversation</source>
      <translation>对话</translation>
    </message>
    <message>
      <source>Conversation or Web</source>
      <translation>对话或网络</translation>
    </message>
    <message>
      <source>Copied</source>
      <translation>已复制</translation>
    </message>
    <message>
      <source>Copied. Paste it in a terminal:
{command}</source>
      <translation>已复制，请粘贴到终端：
{command}</translation>
    </message>
    <message>
      <source>Copied. Paste it in your browser:
{address}</source>
      <translation>已复制，请粘贴到浏览器：
{address}</translation>
    </message>
    <message>
      <source>Copied. This session is on {machine}: run the command there.</source>
      <translation>已复制。此会话在 {machine} 上，请在那里运行该命令。</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Copy citation</source>
      <translation>复制引用</translation>
    </message>
    <message>
      <source>Copy for the agent</source>
      <translation>复制给智能体</translation>
    </message>
    <message>
      <source>Copy its command</source>
      <translation>复制启动命令</translation>
    </message>
    <message>
      <source>Copy link</source>
      <translation>复制链接</translation>
    </message>
    <message>
      <source>Copy the command that resumes this session</source>
      <translation>复制用于继续此会话的命令</translation>
    </message>
    <message>
      <source>Copy the link</source>
      <translation>复制链接</translation>
    </message>
    <message>
      <source>Copy the message</source>
      <translation>复制消息</translation>
    </message>
    <message>
      <source>Copy the path</source>
      <translation>复制路径</translation>
    </message>
    <message>
      <source>Copy this block</source>
      <translation>复制这一块</translation>
    </message>
    <message>
      <source>Costs money</source>
      <translation>付费</translation>
    </message>
    <message>
      <source>Could not connect to {host}. Check the address, your connection and any proxy.</source>
      <translation>无法连接到 {host}。请检查网址、网络连接和代理。</translation>
    </message>
    <message>
      <source>Course, student or recruiting material on {site}, not reviewed research.</source>
      <translation>这是 {site} 上的课程、学生或招生材料，并非经评审的研究。</translation>
    </message>
    <message>
      <source>Cut</source>
      <translation>剪切</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Deep</source>
      <translation>深度</translation>
    </message>
    <message>
      <source>Deep search</source>
      <translation>深度搜索</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Delete index</source>
      <translation>删除索引</translation>
    </message>
    <message>
      <source>Delete the index?</source>
      <translation>要删除索引吗？</translation>
    </message>
    <message>
      <source>Disconnect</source>
      <translation>断开连接</translation>
    </message>
    <message>
      <source>Disconnect {agent}?</source>
      <translation>要断开与 {agent} 的连接吗？</translation>
    </message>
    <message>
      <source>Does it answer?</source>
      <translation>是否可用？</translation>
    </message>
    <message>
      <source>Done. Restart {agent} to see it.</source>
      <translation>已完成，重启 {agent} 后生效。</translation>
    </message>
    <message>
      <source>Done. Restart {agent} to see it. The backup is {name}.</source>
      <translation>已完成，重启 {agent} 后生效。备份文件为 {name}。</translation>
    </message>
    <message>
      <source>Download models from</source>
      <translation>模型下载地址</translation>
    </message>
    <message>
      <source>Downloading {name}…</source>
      <translation>正在下载 {name}…</translation>
    </message>
    <message>
      <source>Drop to add it to your library</source>
      <translation>松开即可添加到资料库</translation>
    </message>
    <message>
      <source>Drop to see which sessions changed it</source>
      <translation>松开即可查看哪些会话改过它</translation>
    </message>
    <message>
      <source>Each check then sends the claim and up to eight passages of the cited page, with their section names, to the address below. Secrets are masked first. Nothing else of the session is sent.</source>
      <translation>开启后，每次核查都会把论断和所引网页的至多八个段落（含章节名）发送到下面的地址。机密信息会先被遮盖，会话中的其他内容不会发送。</translation>
    </message>
    <message>
      <source>Each kind is one request. Code needs a token.</source>
      <translation>每种类型各需一次请求。搜索代码需要令牌。</translation>
    </message>
    <message>
      <source>Each query exactly as it left this computer. Keys are never logged.</source>
      <translation>如实记录从本机发出的每条查询，绝不记录密钥。</translation>
    </message>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Encyclopedia articles, free. {lang} in the address stands for the language of the query.</source>
      <translation>百科条目，免费。地址中的 {lang} 代表查询所用的语言。</translation>
    </message>
    <message>
      <source>Environment</source>
      <translation>环境变量</translation>
    </message>
    <message>
      <source>Erase</source>
      <translation>清除</translation>
    </message>
    <message>
      <source>Erasing sessions: {done} of {total}</source>
      <translation>正在清除会话：{done} / {total}</translation>
    </message>
    <message>
      <source>Every line is a quotation</source>
      <translation>每一条均摘自原文</translation>
    </message>
    <message>
      <source>Every provider is switched off. Switch one on in Settings.</source>
      <translation>所有搜索源均已停用。请在“设置”中启用一个。</translation>
    </message>
    <message>
      <source>Every result is from a site that you blocked</source>
      <translation>所有结果都来自你已屏蔽的网站</translation>
    </message>
    <message>
      <source>Everything</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>Everything is up to date.</source>
      <translation>所有内容均为最新。</translation>
    </message>
    <message>
      <source>Excluded projects</source>
      <translation>排除的项目</translation>
    </message>
    <message>
      <source>Excluded sessions</source>
      <translation>排除的会话</translation>
    </message>
    <message>
      <source>Expand all</source>
      <translation>全部展开</translation>
    </message>
    <message>
      <source>Expand or collapse all</source>
      <translation>全部展开或收起</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export the selection…</source>
      <translation>导出所选内容…</translation>
    </message>
    <message>
      <source>Exports and logs</source>
      <translation>导出文件和日志</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>Failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>Fetch</source>
      <translation>抓取</translation>
    </message>
    <message>
      <source>Fetch a link that holds a password or token?</source>
      <translation>要抓取含有密码或令牌的链接吗？</translation>
    </message>
    <message>
      <source>Fetch {count} links that hold a password or token?</source>
      <translation>要抓取 {count} 个含有密码或令牌的链接吗？</translation>
    </message>
    <message>
      <source>Fetching sends it to {hosts}, and may use up a one-time link. Other links are checked either way.</source>
      <translation>抓取时会将其发送到 {hosts}，一次性链接可能因此失效。无论如何选择，其他链接都会照常核查。</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Files of type:</source>
      <translation>文件类型：</translation>
    </message>
    <message>
      <source>Filter projects</source>
      <translation>筛选项目</translation>
    </message>
    <message>
      <source>Find here</source>
      <translation>查找</translation>
    </message>
    <message>
      <source>Find in this conversation</source>
      <translation>在此对话中查找</translation>
    </message>
    <message>
      <source>Find on this page</source>
      <translation>在网页中查找</translation>
    </message>
    <message>
      <source>Find sessions by meaning too</source>
      <translation>也按意思查找会话</translation>
    </message>
    <message>
      <source>Find what you and your AI agents said, research the web from there, and check what a page supports.

Free software under the MIT licence. It uses Qt and PySide6 under the LGPL, version 3.</source>
      <translation>查找你与 AI 智能体的对话，由此上网深入研究，并核查论断在网页中是否有依据。

本软件是采用 MIT 许可证的自由软件，依据 LGPL 第 3 版使用 Qt 和 PySide6。</translation>
    </message>
    <message>
      <source>Find what you and your agents said</source>
      <translation>查找你与智能体聊过的内容</translation>
    </message>
    <message>
      <source>Finding sessions</source>
      <translation>查找会话</translation>
    </message>
    <message>
      <source>Finds texts of similar meaning</source>
      <translation>查找意思相近的文本</translation>
    </message>
    <message>
      <source>First day</source>
      <translation>开始日期</translation>
    </message>
    <message>
      <source>Folders, or * for all. An agent always sees the project that it is working in.</source>
      <translation>填写文件夹，* 表示全部。智能体始终能看到它当前所在的项目。</translation>
    </message>
    <message>
      <source>Follow the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Forget</source>
      <translation>抹除</translation>
    </message>
    <message>
      <source>Forget “{title}”?</source>
      <translation>要抹除“{title}”吗？</translation>
    </message>
    <message>
      <source>Forget…</source>
      <translation>抹除…</translation>
    </message>
    <message>
      <source>Forgotten</source>
      <translation>已抹除</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>格式</translation>
    </message>
    <message>
      <source>Forward</source>
      <translation>前进</translation>
    </message>
    <message>
      <source>Found by {providers}</source>
      <translation>来自 {providers}</translation>
    </message>
    <message>
      <source>Found results</source>
      <translation>有结果</translation>
    </message>
    <message>
      <source>Free</source>
      <translation>免费</translation>
    </message>
    <message>
      <source>Free without a key, paid with one</source>
      <translation>无密钥免费，有密钥计费</translation>
    </message>
    <message>
      <source>Free, needs a key</source>
      <translation>免费，需要密钥</translation>
    </message>
    <message>
      <source>Free, with no key. It sometimes asks for a human check instead of answering.</source>
      <translation>免费，无需密钥。有时会要求人机验证而不返回结果。</translation>
    </message>
    <message>
      <source>Free, with no key. Pages of unrelated results, which it gives to suspected robots, are rejected.</source>
      <translation>免费，无需密钥。它怀疑请求来自机器人时会返回无关结果，这类结果会被丢弃。</translation>
    </message>
    <message>
      <source>Fresh</source>
      <translation>跳过缓存</translation>
    </message>
    <message>
      <source>From a file</source>
      <translation>从文件导入</translation>
    </message>
    <message>
      <source>From a folder</source>
      <translation>从文件夹安装</translation>
    </message>
    <message>
      <source>From the assistant</source>
      <translation>来自助手</translation>
    </message>
    <message>
      <source>From you</source>
      <translation>来自你</translation>
    </message>
    <message>
      <source>From “{title}”</source>
      <translation>来自“{title}”</translation>
    </message>
    <message>
      <source>Further terms are left out, and the results say so.</source>
      <translation>超出的关键词会被忽略，并在结果中注明。</translation>
    </message>
    <message>
      <source>General</source>
      <translation>通用</translation>
    </message>
    <message>
      <source>Get a key</source>
      <translation>获取密钥</translation>
    </message>
    <message>
      <source>Give a claim to check.</source>
      <translation>请提供要核查的论断。</translation>
    </message>
    <message>
      <source>Give some text to look for.</source>
      <translation>请输入要查找的文本。</translation>
    </message>
    <message>
      <source>Give the judge’s address first: a key is kept for one address.</source>
      <translation>请先填写评判模型的地址：每个密钥只对应一个地址。</translation>
    </message>
    <message>
      <source>Give the page’s address, such as https://example.org/docs.</source>
      <translation>请填写网址，例如 https://example.org/docs。</translation>
    </message>
    <message>
      <source>Give the path of a file.</source>
      <translation>请提供文件的路径。</translation>
    </message>
    <message>
      <source>Go to where it was cited</source>
      <translation>转到引用处</translation>
    </message>
    <message>
      <source>Hand off to another agent</source>
      <translation>交接给另一个智能体</translation>
    </message>
    <message>
      <source>Hand off to another agent…</source>
      <translation>交接给另一个智能体…</translation>
    </message>
    <message>
      <source>High</source>
      <translation>高</translation>
    </message>
    <message>
      <source>Hindsift can start quietly at login, and keep every session even when this window stays closed.</source>
      <translation>Hindsift 可以在登录时于后台启动，即使不打开此窗口也能保存每个会话。</translation>
    </message>
    <message>
      <source>Hindsift cannot connect to the display {display}. Check that it is running.</source>
      <translation>Hindsift 无法连接到显示服务 {display}。请确认它正在运行。</translation>
    </message>
    <message>
      <source>Hindsift cannot start</source>
      <translation>Hindsift 无法启动</translation>
    </message>
    <message>
      <source>Hindsift cannot start at login on this system.</source>
      <translation>在此系统上，Hindsift 无法在登录时启动。</translation>
    </message>
    <message>
      <source>Hindsift downloads no files. Your browser can fetch it from {host}.</source>
      <translation>Hindsift 不下载文件。你可以用浏览器从 {host} 下载。</translation>
    </message>
    <message>
      <source>Hindsift erases it for good and never reads it again. An agent's own files are left as they are.</source>
      <translation>Hindsift 会将其永久抹除，且不再读取。智能体自己的文件保持不变。</translation>
    </message>
    <message>
      <source>Hindsift finds the history of Claude Code, Codex, Cursor, DeepSeek Harness and many other agents by itself. Add a folder if yours is elsewhere, or drop a ChatGPT, Claude.ai or DeepSeek export here. Your conversations stay on this computer.</source>
      <translation>Hindsift 会自动查找 Claude Code、Codex、Cursor、DeepSeek Harness 等众多智能体的历史记录。如果你的记录在别处，请添加文件夹，或把 ChatGPT、Claude.ai、DeepSeek 的导出文件拖到这里。你的对话只保存在这台电脑上。</translation>
    </message>
    <message>
      <source>Hindsift is already running, but does not answer. Close it and try again.</source>
      <translation>Hindsift 已在运行，但没有响应。请将其关闭后重试。</translation>
    </message>
    <message>
      <source>Hindsift keeps to this provider's rate limit. Try again in {seconds} s.</source>
      <translation>Hindsift 会遵守此搜索源的频率限制。请在 {seconds} 秒后重试。</translation>
    </message>
    <message>
      <source>Hindsift makes no request that you did not cause.</source>
      <translation>Hindsift 只会发出由你触发的请求。</translation>
    </message>
    <message>
      <source>Hindsift reads your agents’ files, and never changes them.</source>
      <translation>Hindsift 只读取智能体的文件，绝不修改。</translation>
    </message>
    <message>
      <source>Hindsift's entry is not a table of its own</source>
      <translation>Hindsift 的条目不是独立的表</translation>
    </message>
    <message>
      <source>Hindsift's window cannot start: {reason}</source>
      <translation>Hindsift 窗口无法启动：{reason}</translation>
    </message>
    <message>
      <source>Hindsift's window needs a graphical display, and neither DISPLAY nor WAYLAND_DISPLAY is set.
Start it from a desktop, or with `ssh -X`. The `hindsift` command works in any terminal.</source>
      <translation>Hindsift 窗口需要图形界面，但 DISPLAY 和 WAYLAND_DISPLAY 均未设置。
请从桌面环境启动，或使用 `ssh -X`。`hindsift` 命令可在任何终端中使用。</translation>
    </message>
    <message>
      <source>Hindsift's window needs a system library that is missing ({reason}).
On Debian and Ubuntu: sudo apt install {packages}
Elsewhere, install the packages for Qt 6 on X11. The `hindsift` command works without them.</source>
      <translation>Hindsift 窗口缺少所需的系统库（{reason}）。
在 Debian 和 Ubuntu 上：sudo apt install {packages}
在其他系统上，请安装 Qt 6 在 X11 下所需的软件包。`hindsift` 命令不依赖这些库。</translation>
    </message>
    <message>
      <source>History of a file</source>
      <translation>文件的历史</translation>
    </message>
    <message>
      <source>History of a file…</source>
      <translation>文件的历史…</translation>
    </message>
    <message>
      <source>History of this file</source>
      <translation>此文件的历史</translation>
    </message>
    <message>
      <source>History of {name}</source>
      <translation>{name} 的历史</translation>
    </message>
    <message>
      <source>Hits for each query and provider</source>
      <translation>每条查询从每个搜索源获取的结果数</translation>
    </message>
    <message>
      <source>How to rate it</source>
      <translation>评级方式</translation>
    </message>
    <message>
      <source>Human source kinds</source>
      <translation>视为本人输入的来源类型</translation>
    </message>
    <message>
      <source>I checked your answer against the pages that it cites. Please look at these claims again.</source>
      <translation>我对照所引用的网页核查了你的回答。请重新检查以下论断。</translation>
    </message>
    <message>
      <source>Ids of sessions that are neither read nor shown, with their subagents.</source>
      <translation>填写会话 ID。这些会话及其子智能体既不读取也不显示。</translation>
    </message>
    <message>
      <source>Image</source>
      <translation>图片</translation>
    </message>
    <message>
      <source>Image: {description}</source>
      <translation>图片：{description}</translation>
    </message>
    <message>
      <source>Import an export</source>
      <translation>从导出文件导入</translation>
    </message>
    <message>
      <source>Import an export…</source>
      <translation>从导出文件导入…</translation>
    </message>
    <message>
      <source>In a deep search. 0 fetches none.</source>
      <translation>用于深度搜索中排名靠前的结果。设为 0 则不抓取。</translation>
    </message>
    <message>
      <source>In the background</source>
      <translation>后台运行</translation>
    </message>
    <message>
      <source>In the search box</source>
      <translation>搜索语法</translation>
    </message>
    <message>
      <source>In use: {tags}</source>
      <translation>已有标签：{tags}</translation>
    </message>
    <message>
      <source>Index</source>
      <translation>索引</translation>
    </message>
    <message>
      <source>Index folder</source>
      <translation>索引文件夹</translation>
    </message>
    <message>
      <source>Indexing</source>
      <translation>建立索引</translation>
    </message>
    <message>
      <source>Indexing failed with an unexpected {kind}, and is tried again later. {path} says where.</source>
      <translation>索引因意外的 {kind} 而失败，稍后会重试。出错位置见 {path}。</translation>
    </message>
    <message>
      <source>Indexing has failed, and is tried again later</source>
      <translation>索引失败，稍后会重试</translation>
    </message>
    <message>
      <source>Indexing is paused</source>
      <translation>索引已暂停</translation>
    </message>
    <message>
      <source>Indexing is paused, and the index is erased with all text that can always be read again from your agents’ files. Sessions whose logs may expire, kept copies and trails stay.</source>
      <translation>索引将暂停并被清除，随时能从智能体文件中重新读取的文本也一并清除。日志可能过期的会话、留存副本和研究记录不受影响。</translation>
    </message>
    <message>
      <source>Indexing progress</source>
      <translation>索引进度</translation>
    </message>
    <message>
      <source>Indexing sessions by meaning: {done} of {total}</source>
      <translation>正在按语义索引会话：{done} / {total}</translation>
    </message>
    <message>
      <source>Indexing text: {done} of {total}</source>
      <translation>正在索引文本：{done} / {total}</translation>
    </message>
    <message>
      <source>Indexing was cancelled.</source>
      <translation>已取消建立索引。</translation>
    </message>
    <message>
      <source>Install</source>
      <translation>安装</translation>
    </message>
    <message>
      <source>Installed: {size} on disk</source>
      <translation>已安装：占用 {size}</translation>
    </message>
    <message>
      <source>Installing the models was cancelled.</source>
      <translation>已取消安装模型。</translation>
    </message>
    <message>
      <source>Installing the models…</source>
      <translation>正在安装模型…</translation>
    </message>
    <message>
      <source>Is a directory</source>
      <translation>这是一个文件夹</translation>
    </message>
    <message>
      <source>Issues</source>
      <translation>议题</translation>
    </message>
    <message>
      <source>It answered with a redirect ({status}). Check this provider's address in Settings.</source>
      <translation>返回了重定向（{status}）。请在“设置”中检查此搜索源的地址。</translation>
    </message>
    <message>
      <source>It answered with status {status}. Check the address and the model’s name.</source>
      <translation>它返回了状态码 {status}。请检查地址和模型名称。</translation>
    </message>
    <message>
      <source>It answered, and found nothing.</source>
      <translation>已响应，但没有找到结果。</translation>
    </message>
    <message>
      <source>It answers without a key.</source>
      <translation>无需密钥即可使用。</translation>
    </message>
    <message>
      <source>It answers, but got an easy example wrong. Choose a larger model.</source>
      <translation>它能回答，但答错了一个简单的例子。请选择更大的模型。</translation>
    </message>
    <message>
      <source>It asked for a human check instead of searching. Use another provider for a while.</source>
      <translation>此搜索源要求人机验证，未执行搜索。请暂时换用其他搜索源。</translation>
    </message>
    <message>
      <source>It asked for a pause.</source>
      <translation>对方要求暂停请求。</translation>
    </message>
    <message>
      <source>It cannot be read as a database of {agent} ({reason}).</source>
      <translation>无法将其作为 {agent} 的数据库读取（{reason}）。</translation>
    </message>
    <message>
      <source>It cannot be read: {reason}.</source>
      <translation>无法读取：{reason}。</translation>
    </message>
    <message>
      <source>It cannot filter by language.</source>
      <translation>此搜索源不支持按语言筛选。</translation>
    </message>
    <message>
      <source>It cannot filter by this language.</source>
      <translation>它无法按这种语言筛选。</translation>
    </message>
    <message>
      <source>It cannot filter by time.</source>
      <translation>此搜索源不支持按时间筛选。</translation>
    </message>
    <message>
      <source>It declined to answer: {reason}</source>
      <translation>它拒绝回答：{reason}</translation>
    </message>
    <message>
      <source>It did not answer in time.</source>
      <translation>它没有及时回答。</translation>
    </message>
    <message>
      <source>It did not answer within {seconds} s. Check your connection, or try again.</source>
      <translation>{seconds} 秒内没有响应。请检查网络连接或重试。</translation>
    </message>
    <message>
      <source>It does not cover the chosen sites, so it was not asked.</source>
      <translation>此搜索源不涵盖所选网站，因此未查询。</translation>
    </message>
    <message>
      <source>It found 1 result.</source>
      <translation>找到 1 条结果。</translation>
    </message>
    <message>
      <source>It found {count} results.</source>
      <translation>找到 {count} 条结果。</translation>
    </message>
    <message>
      <source>It has no address yet. Set providers.{name}.base_url.</source>
      <translation>尚未填写地址。请设置 providers.{name}.base_url。</translation>
    </message>
    <message>
      <source>It is limiting requests ({status}). Try again later.</source>
      <translation>请求被限流（{status}）。请稍后重试。</translation>
    </message>
    <message>
      <source>It is not a {agent} log: no session was found in it.</source>
      <translation>这不是 {agent} 的日志：其中没有找到会话。</translation>
    </message>
    <message>
      <source>It needs a key. Add one in Settings, or set {variable}.</source>
      <translation>需要密钥。请在“设置”中添加，或设置 {variable}。</translation>
    </message>
    <message>
      <source>It needs a key. Add one in Settings.</source>
      <translation>需要密钥。请在“设置”中添加。</translation>
    </message>
    <message>
      <source>It needs an address and a model’s name in Settings.</source>
      <translation>请先在设置中填写地址和模型名称。</translation>
    </message>
    <message>
      <source>It refused the key.</source>
      <translation>它拒绝了该密钥。</translation>
    </message>
    <message>
      <source>It refuses requests from this network (403). Use another provider, or a proxy.</source>
      <translation>此搜索源拒绝来自当前网络的请求（403）。请换用其他搜索源，或使用代理。</translation>
    </message>
    <message>
      <source>It reported an error ({status}: {words}). Check this provider in Settings.</source>
      <translation>返回了错误（{status}：{words}）。请在“设置”中检查此搜索源。</translation>
    </message>
    <message>
      <source>It reported an error ({status}: {words}). Try again, or use another provider.</source>
      <translation>返回了错误（{status}：{words}）。请重试，或换用其他搜索源。</translation>
    </message>
    <message>
      <source>It reports no credit, or too many requests.</source>
      <translation>它提示余额不足或请求过多。</translation>
    </message>
    <message>
      <source>It wants a key or a sign-in (401). Check this provider in Settings.</source>
      <translation>需要密钥或登录（401）。请在“设置”中检查此搜索源。</translation>
    </message>
    <message>
      <source>It was asked without your key. {reason}</source>
      <translation>此次查询未使用你的密钥。{reason}</translation>
    </message>
    <message>
      <source>It was slow, so {provider} answered instead.</source>
      <translation>响应较慢，已改用 {provider} 的结果。</translation>
    </message>
    <message>
      <source>It works.</source>
      <translation>可以正常使用。</translation>
    </message>
    <message>
      <source>Its answer was not in the form asked for.</source>
      <translation>它的回答不符合要求的格式。</translation>
    </message>
    <message>
      <source>Its arguments</source>
      <translation>工具参数</translation>
    </message>
    <message>
      <source>Its credit or quota is used up ({status}: {words}). Top it up, or use another provider.</source>
      <translation>余额或配额已用完（{status}：{words}）。请充值，或换用其他搜索源。</translation>
    </message>
    <message>
      <source>Its key holds characters that no key has. Copy it again from the provider's page.</source>
      <translation>密钥中含有不应出现的字符。请从搜索源的网站重新复制。</translation>
    </message>
    <message>
      <source>Its name or full path.</source>
      <translation>程序名称或完整路径。</translation>
    </message>
    <message>
      <source>Its own sessions, and more that you have shared.</source>
      <translation>它自己的会话，以及你另外共享的内容。</translation>
    </message>
    <message>
      <source>Its quotation is not on the page.</source>
      <translation>它的引文不在网页中。</translation>
    </message>
    <message>
      <source>Its reply holds no chat message. Check the address.</source>
      <translation>它的回复中没有对话消息。请检查地址。</translation>
    </message>
    <message>
      <source>Its results had little to do with the query, as happens when it suspects a robot.</source>
      <translation>返回的结果与查询几乎无关，通常是因为请求被怀疑来自机器人。</translation>
    </message>
    <message>
      <source>Its search timed out before finding anything. Try again, or use fewer words.</source>
      <translation>它的搜索在找到结果前超时。请重试，或减少关键词。</translation>
    </message>
    <message>
      <source>Its secrets are removed from the keyring too.</source>
      <translation>其机密项也会从密钥环中移除。</translation>
    </message>
    <message>
      <source>Its sessions and trails are added to your library, and its settings take the place of yours. What you excluded or forgot stays so.</source>
      <translation>其中的会话和研究记录会加入你的资料库，其设置会取代你的设置。已排除或已抹除的内容保持不变。</translation>
    </message>
    <message>
      <source>Its sessions leave Hindsift. The files in {path} are not touched.</source>
      <translation>其会话将从 Hindsift 中移除，{path} 中的文件不受影响。</translation>
    </message>
    <message>
      <source>Its stored commands, edits and tool output are erased. Those of kept copies cannot be read again.</source>
      <translation>已保存的命令、编辑和工具输出将被清除。留存副本中的这些内容无法重新读取。</translation>
    </message>
    <message>
      <source>Its turn did not come within {seconds} s.</source>
      <translation>排队 {seconds} 秒后仍未轮到此搜索源。</translation>
    </message>
    <message>
      <source>Judge</source>
      <translation>评判模型</translation>
    </message>
    <message>
      <source>Judged by {model}, whose quotation is on the page.</source>
      <translation>由 {model} 判定，其引文确在网页中。</translation>
    </message>
    <message>
      <source>Judges whether a passage supports a claim</source>
      <translation>判断原文是否支持论断</translation>
    </message>
    <message>
      <source>Keep copies</source>
      <translation>留存副本</translation>
    </message>
    <message>
      <source>Keep only the talk of {name}?</source>
      <translation>只保留 {name} 的对话？</translation>
    </message>
    <message>
      <source>Keep secrets</source>
      <translation>保留机密信息</translation>
    </message>
    <message>
      <source>Keeps new sessions while the window is closed, before an agent deletes their logs.</source>
      <translation>窗口关闭时也会保存新会话，赶在智能体删除日志之前。</translation>
    </message>
    <message>
      <source>Kept copies and trails are never lost.</source>
      <translation>留存副本和研究记录不会丢失。</translation>
    </message>
    <message>
      <source>Kept only until Hindsift quits.</source>
      <translation>仅保留到 Hindsift 退出为止。</translation>
    </message>
    <message>
      <source>Key</source>
      <translation>密钥</translation>
    </message>
    <message>
      <source>Key (optional)</source>
      <translation>密钥（可选）</translation>
    </message>
    <message>
      <source>Key data</source>
      <translation>关键数据</translation>
    </message>
    <message>
      <source>Key for the judge</source>
      <translation>评判模型的密钥</translation>
    </message>
    <message>
      <source>Key for {provider}</source>
      <translation>{provider} 的密钥</translation>
    </message>
    <message>
      <source>Key points</source>
      <translation>要点</translation>
    </message>
    <message>
      <source>Keys, tokens and passwords are masked unless you keep them.</source>
      <translation>除非选择保留，密钥、令牌和密码都会被遮盖。</translation>
    </message>
    <message>
      <source>Kind of search</source>
      <translation>搜索方式</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Larger text</source>
      <translation>放大文字</translation>
    </message>
    <message>
      <source>Largest page, in megabytes</source>
      <translation>网页大小上限（MB）</translation>
    </message>
    <message>
      <source>Last day</source>
      <translation>结束日期</translation>
    </message>
    <message>
      <source>Last error: {error}</source>
      <translation>最近的错误：{error}</translation>
    </message>
    <message>
      <source>Last repair</source>
      <translation>上次修复</translation>
    </message>
    <message>
      <source>Last sync at {time}, in {seconds} s. Files: {files}; read: {read}; unreadable: {unreadable}; messages added: {added}; sessions removed: {removed}; damaged lines skipped: {bad}.</source>
      <translation>上次同步于 {time}，用时 {seconds} 秒。共 {files} 个文件，读取 {read} 个，{unreadable} 个无法读取；新增 {added} 条消息，移除 {removed} 个会话，跳过 {bad} 行损坏内容。</translation>
    </message>
    <message>
      <source>Last week, Monday to Sunday</source>
      <translation>上周（周一至周日）</translation>
    </message>
    <message>
      <source>Leave it empty for this computer. Agents here are not given another machine’s sessions by default.</source>
      <translation>留空表示本机。默认情况下，本机的智能体读不到其他机器的会话。</translation>
    </message>
    <message>
      <source>Leave it empty to bring back the session's own title.</source>
      <translation>留空则恢复会话原来的标题。</translation>
    </message>
    <message>
      <source>Let my language model judge claims</source>
      <translation>让我的语言模型评判论断</translation>
    </message>
    <message>
      <source>Let {agent} also read your sessions with {others}, in its project and in those that you have shared?</source>
      <translation>是否允许 {agent} 在它的项目和你已共享的项目中，也读取你与 {others} 的会话？</translation>
    </message>
    <message>
      <source>Let {agent} also read your sessions with {others}, in the project that it is working in?</source>
      <translation>是否允许 {agent} 在它正在处理的项目中，也读取你与 {others} 的会话？</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Limit argument, if any</source>
      <translation>数量参数名（可选）</translation>
    </message>
    <message>
      <source>Links, verdicts and steps</source>
      <translation>链接、结论和步骤</translation>
    </message>
    <message>
      <source>Lists of sites</source>
      <translation>网站列表</translation>
    </message>
    <message>
      <source>Live</source>
      <translation>原网页</translation>
    </message>
    <message>
      <source>Live page</source>
      <translation>原网页</translation>
    </message>
    <message>
      <source>Loading</source>
      <translation>正在加载</translation>
    </message>
    <message>
      <source>Loading…</source>
      <translation>正在加载…</translation>
    </message>
    <message>
      <source>Local models</source>
      <translation>本地模型</translation>
    </message>
    <message>
      <source>Location</source>
      <translation>位置</translation>
    </message>
    <message>
      <source>Look again</source>
      <translation>重新查找</translation>
    </message>
    <message>
      <source>Look for new messages</source>
      <translation>检查新消息</translation>
    </message>
    <message>
      <source>Look in:</source>
      <translation>位置：</translation>
    </message>
    <message>
      <source>Looking…</source>
      <translation>正在查找…</translation>
    </message>
    <message>
      <source>Looks in their usual folders.</source>
      <translation>在它们的默认文件夹中查找。</translation>
    </message>
    <message>
      <source>Low</source>
      <translation>低</translation>
    </message>
    <message>
      <source>Lower</source>
      <translation>调低</translation>
    </message>
    <message>
      <source>MCP channel</source>
      <translation>MCP 通道</translation>
    </message>
    <message>
      <source>MCP channels</source>
      <translation>MCP 通道</translation>
    </message>
    <message>
      <source>MCP server</source>
      <translation>MCP 服务器</translation>
    </message>
    <message>
      <source>MCP servers to search, by name.</source>
      <translation>用于搜索的 MCP 服务器，按名称列出。</translation>
    </message>
    <message>
      <source>MMM d</source>
      <translation>M月d日</translation>
    </message>
    <message>
      <source>MMM d, yyyy</source>
      <translation>yyyy/M/d</translation>
    </message>
    <message>
      <source>MMM yyyy</source>
      <translation>yyyy年M月</translation>
    </message>
    <message>
      <source>Makes searching commands and their output instant. Without it they are still searched, but slowly.</source>
      <translation>让命令及其输出的搜索即时完成。关闭后仍可搜索，但会较慢。</translation>
    </message>
    <message>
      <source>Mark search terms</source>
      <translation>高亮搜索词</translation>
    </message>
    <message>
      <source>Medium</source>
      <translation>中</translation>
    </message>
    <message>
      <source>Messages</source>
      <translation>消息</translation>
    </message>
    <message>
      <source>Messages route</source>
      <translation>Messages 接口</translation>
    </message>
    <message>
      <source>Messages taken as context</source>
      <translation>用作上下文的消息数</translation>
    </message>
    <message>
      <source>Messages that match</source>
      <translation>匹配的消息</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Model for the Messages route</source>
      <translation>Messages 接口使用的模型</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>More actions</source>
      <translation>更多操作</translation>
    </message>
    <message>
      <source>More filters</source>
      <translation>更多筛选</translation>
    </message>
    <message>
      <source>Most claims in one check</source>
      <translation>每次核查的论断数上限</translation>
    </message>
    <message>
      <source>Most matches</source>
      <translation>匹配最多</translation>
    </message>
    <message>
      <source>Most queries in one search</source>
      <translation>每次搜索的查询数上限</translation>
    </message>
    <message>
      <source>Most redirects</source>
      <translation>重定向次数上限</translation>
    </message>
    <message>
      <source>Most terms in a query</source>
      <translation>每次查询的关键词数上限</translation>
    </message>
    <message>
      <source>Mounted, synced or copied. All the agents in it are added.</source>
      <translation>挂载、同步或复制而来的均可，其中的所有智能体都会添加。</translation>
    </message>
    <message>
      <source>Move</source>
      <translation>移动</translation>
    </message>
    <message>
      <source>Move through results</source>
      <translation>在结果间移动</translation>
    </message>
    <message>
      <source>NAME=value, one on each line</source>
      <translation>NAME=value，每行一项</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Name the machine of {name}</source>
      <translation>设置 {name} 所在机器的名称</translation>
    </message>
    <message>
      <source>Name the variable or header that each secret goes in.</source>
      <translation>请为每个机密项指定变量名或请求头名。</translation>
    </message>
    <message>
      <source>Near “{word}”, one affirms what the other denies.</source>
      <translation>在“{word}”附近，论断与网页一个是肯定，一个是否定。</translation>
    </message>
    <message>
      <source>Needs an address</source>
      <translation>需要填写地址</translation>
    </message>
    <message>
      <source>Network</source>
      <translation>网络</translation>
    </message>
    <message>
      <source>Never show this site in results.</source>
      <translation>不再在结果中显示此网站。</translation>
    </message>
    <message>
      <source>New messages are read only when you refresh. What is stored stays searchable.</source>
      <translation>仅在刷新时读取新消息。已存储的内容仍可搜索。</translation>
    </message>
    <message>
      <source>Newest</source>
      <translation>最新</translation>
    </message>
    <message>
      <source>Next control</source>
      <translation>下一个控件</translation>
    </message>
    <message>
      <source>Next match</source>
      <translation>下一个匹配项</translation>
    </message>
    <message>
      <source>Next message</source>
      <translation>下一条消息</translation>
    </message>
    <message>
      <source>No citation · find a source</source>
      <translation>无引用 · 查找出处</translation>
    </message>
    <message>
      <source>No command resumes this session. Hand it off to carry it to another.</source>
      <translation>没有命令能继续此会话。可以把它交接到另一个会话。</translation>
    </message>
    <message>
      <source>No conversations were recognised in {path}. Expected a home folder, the folder or a log of an agent that Hindsift reads, or a ChatGPT, Claude.ai or DeepSeek export (zip, folder or conversations.json).</source>
      <translation>未在 {path} 中识别出对话。支持主文件夹、Hindsift 能读取的智能体的文件夹或日志，以及 ChatGPT、Claude.ai 或 DeepSeek 的导出文件（zip、文件夹或 conversations.json）。</translation>
    </message>
    <message>
      <source>No key.</source>
      <translation>未设置密钥。</translation>
    </message>
    <message>
      <source>No matches</source>
      <translation>无匹配项</translation>
    </message>
    <message>
      <source>No other agent was found. You can add its folder yourself.</source>
      <translation>未找到其他智能体。你可以手动添加其文件夹。</translation>
    </message>
    <message>
      <source>No page could be read, so there is no brief.{causes}</source>
      <translation>所有网页均无法读取，未能生成简报。{causes}</translation>
    </message>
    <message>
      <source>No page is open</source>
      <translation>未打开网页</translation>
    </message>
    <message>
      <source>No passage matches the query. These are the pages’ own main points.</source>
      <translation>没有段落与查询相符。以下是各网页自身的要点。</translation>
    </message>
    <message>
      <source>No passage says this. Here is the nearest.</source>
      <translation>没有段落这样说。这是最接近的一段。</translation>
    </message>
    <message>
      <source>No provider could answer</source>
      <translation>所有搜索源均未能给出结果</translation>
    </message>
    <message>
      <source>No recorded change wrote this line.</source>
      <translation>记录中没有写下这一行的改动。</translation>
    </message>
    <message>
      <source>No requests yet</source>
      <translation>暂无请求</translation>
    </message>
    <message>
      <source>No results.</source>
      <translation>没有结果。</translation>
    </message>
    <message>
      <source>No secure system keyring was found. Install GNOME Keyring or KWallet, or use an environment variable.</source>
      <translation>未找到安全的系统密钥环。请安装 GNOME Keyring 或 KWallet，或改用环境变量。</translation>
    </message>
    <message>
      <source>No session changed {name}</source>
      <translation>没有会话改过 {name}</translation>
    </message>
    <message>
      <source>No session is known to have read or written {path}.</source>
      <translation>记录中没有会话读取或写入过 {path}。</translation>
    </message>
    <message>
      <source>No session passes these filters.</source>
      <translation>没有符合筛选条件的会话。</translation>
    </message>
    <message>
      <source>No session recorded all of {path}, only parts. Its history shows each change.</source>
      <translation>没有会话记录过 {path} 的全文，只有片段。可以在它的历史中查看每处改动。</translation>
    </message>
    <message>
      <source>No session that may be read refers to {path}.</source>
      <translation>可读取的会话中没有任何一个提到 {path}。</translation>
    </message>
    <message>
      <source>No sessions found yet</source>
      <translation>尚未找到会话</translation>
    </message>
    <message>
      <source>No sessions yet</source>
      <translation>暂无会话</translation>
    </message>
    <message>
      <source>No sites were found. Expected one domain, uBlacklist rule or hosts entry on each line.</source>
      <translation>未找到任何网站。每行应为一个域名、一条 uBlacklist 规则或一条 hosts 记录。</translation>
    </message>
    <message>
      <source>No sources yet</source>
      <translation>暂无来源</translation>
    </message>
    <message>
      <source>No space left on device</source>
      <translation>磁盘空间不足</translation>
    </message>
    <message>
      <source>No such file or directory</source>
      <translation>文件或文件夹不存在</translation>
    </message>
    <message>
      <source>None. A file that cannot be read is listed here.</source>
      <translation>暂无。无法读取的文件会列在这里。</translation>
    </message>
    <message>
      <source>Not a directory</source>
      <translation>这不是文件夹</translation>
    </message>
    <message>
      <source>Not connected</source>
      <translation>未连接</translation>
    </message>
    <message>
      <source>Not fetched, as you chose.</source>
      <translation>已按你的选择跳过抓取。</translation>
    </message>
    <message>
      <source>Not found</source>
      <translation>未提及</translation>
    </message>
    <message>
      <source>Not found on this computer</source>
      <translation>本机上未找到</translation>
    </message>
    <message>
      <source>Not installed: {size} to download</source>
      <translation>未安装：需下载 {size}</translation>
    </message>
    <message>
      <source>Not now</source>
      <translation>暂不</translation>
    </message>
    <message>
      <source>Note</source>
      <translation>备注</translation>
    </message>
    <message>
      <source>Note…</source>
      <translation>备注…</translation>
    </message>
    <message>
      <source>Nothing else in Hindsift was affected.</source>
      <translation>Hindsift 的其他部分未受影响。</translation>
    </message>
    <message>
      <source>Nothing found</source>
      <translation>未找到结果</translation>
    </message>
    <message>
      <source>Nothing has been read yet.</source>
      <translation>尚未读取任何内容。</translation>
    </message>
    <message>
      <source>Nothing has changed.</source>
      <translation>没有任何变化。</translation>
    </message>
    <message>
      <source>Nothing needs to change.</source>
      <translation>无需任何改动。</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>确定</translation>
    </message>
    <message>
      <source>Official site or documentation of {name}.</source>
      <translation>{name} 的官方网站或文档。</translation>
    </message>
    <message>
      <source>On disk</source>
      <translation>磁盘占用</translation>
    </message>
    <message>
      <source>Once it shows in Live, choose “Read this page”.</source>
      <translation>原网页显示出来后，请选择“读取此页”。</translation>
    </message>
    <message>
      <source>One HTML page</source>
      <translation>单个 HTML 页面</translation>
    </message>
    <message>
      <source>One agent</source>
      <translation>指定智能体</translation>
    </message>
    <message>
      <source>One check takes up to {most} claims. Settings can raise that.</source>
      <translation>每次最多核查 {most} 条论断，可在“设置”中调高上限。</translation>
    </message>
    <message>
      <source>One lower-case word</source>
      <translation>一个小写英文单词</translation>
    </message>
    <message>
      <source>One on each line</source>
      <translation>每行一项</translation>
    </message>
    <message>
      <source>One process holds the index and the models for the window, commands and agents. Off, each loads its own.</source>
      <translation>由一个进程为窗口、命令和智能体加载索引与模型。关闭后，它们各自加载。</translation>
    </message>
    <message>
      <source>One project</source>
      <translation>指定项目</translation>
    </message>
    <message>
      <source>One search can have at most {count} queries.</source>
      <translation>每次搜索最多 {count} 条查询。</translation>
    </message>
    <message>
      <source>One speaker</source>
      <translation>指定发言者</translation>
    </message>
    <message>
      <source>Only dsh's own web search can be answered by Hindsift. {agent} gets it as a tool.</source>
      <translation>Hindsift 只能接管 dsh 内置的网络搜索。{agent} 可将其作为工具使用。</translation>
    </message>
    <message>
      <source>Only http and https addresses can be opened.</source>
      <translation>只能打开 http 和 https 网址。</translation>
    </message>
    <message>
      <source>Only http and https addresses can be read.</source>
      <translation>只能读取 http 和 https 网址。</translation>
    </message>
    <message>
      <source>Only its own sessions, in the project that it is working in.</source>
      <translation>仅限它自己在当前项目中的会话。</translation>
    </message>
    <message>
      <source>Only its sessions are added, and none of them twice.</source>
      <translation>只添加其中的会话，不会重复添加。</translation>
    </message>
    <message>
      <source>Only starred sessions</source>
      <translation>只列出加星标的会话</translation>
    </message>
    <message>
      <source>Only the selected messages</source>
      <translation>仅所选消息</translation>
    </message>
    <message>
      <source>Only when you choose a session as context. The words are shown before they are sent.</source>
      <translation>仅在你选择会话作为上下文时生效。补充词会在发送前显示。</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open Live</source>
      <translation>打开原网页</translation>
    </message>
    <message>
      <source>Open a result or a message's menu</source>
      <translation>打开结果或消息菜单</translation>
    </message>
    <message>
      <source>Open in Reader</source>
      <translation>用阅读模式打开</translation>
    </message>
    <message>
      <source>Open in my browser</source>
      <translation>在浏览器中打开</translation>
    </message>
    <message>
      <source>Open sessions at the match</source>
      <translation>打开会话时定位到匹配处</translation>
    </message>
    <message>
      <source>Open tasks</source>
      <translation>未完成的任务</translation>
    </message>
    <message>
      <source>Open the link</source>
      <translation>打开链接</translation>
    </message>
    <message>
      <source>Open the page</source>
      <translation>打开网页</translation>
    </message>
    <message>
      <source>Open the passage</source>
      <translation>查看原文</translation>
    </message>
    <message>
      <source>Open the subagent's conversation</source>
      <translation>打开子智能体的对话</translation>
    </message>
    <message>
      <source>Opened in your browser</source>
      <translation>已在浏览器中打开</translation>
    </message>
    <message>
      <source>Order</source>
      <translation>排序</translation>
    </message>
    <message>
      <source>Order of providers</source>
      <translation>搜索源顺序</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Otherwise they open at the end.</source>
      <translation>关闭后将定位到会话末尾。</translation>
    </message>
    <message>
      <source>Outcome</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>Outline of your prompts</source>
      <translation>提问大纲</translation>
    </message>
    <message>
      <source>Overview</source>
      <translation>概览</translation>
    </message>
    <message>
      <source>Page</source>
      <translation>网页</translation>
    </message>
    <message>
      <source>Pages</source>
      <translation>网页</translation>
    </message>
    <message>
      <source>Pages cited or fetched</source>
      <translation>引用或抓取的网页</translation>
    </message>
    <message>
      <source>Pages in a brief</source>
      <translation>每份简报的网页数</translation>
    </message>
    <message>
      <source>Pages of settings</source>
      <translation>设置页面</translation>
    </message>
    <message>
      <source>Pages that this session used</source>
      <translation>此会话用到的网页</translation>
    </message>
    <message>
      <source>Parent session</source>
      <translation>父会话</translation>
    </message>
    <message>
      <source>Past day</source>
      <translation>一天内</translation>
    </message>
    <message>
      <source>Past month</source>
      <translation>一个月内</translation>
    </message>
    <message>
      <source>Past week</source>
      <translation>一周内</translation>
    </message>
    <message>
      <source>Past year</source>
      <translation>一年内</translation>
    </message>
    <message>
      <source>Paste</source>
      <translation>粘贴</translation>
    </message>
    <message>
      <source>Paste a key</source>
      <translation>粘贴密钥</translation>
    </message>
    <message>
      <source>Patterns of injected text</source>
      <translation>注入文本的匹配规则</translation>
    </message>
    <message>
      <source>Pause indexing</source>
      <translation>暂停索引</translation>
    </message>
    <message>
      <source>Permission denied</source>
      <translation>没有权限</translation>
    </message>
    <message>
      <source>Pin</source>
      <translation>置顶</translation>
    </message>
    <message>
      <source>Pinned</source>
      <translation>已置顶</translation>
    </message>
    <message>
      <source>Plain search</source>
      <translation>普通搜索</translation>
    </message>
    <message>
      <source>Plan</source>
      <translation>计划</translation>
    </message>
    <message>
      <source>Prefixes of injected text</source>
      <translation>注入文本的前缀</translation>
    </message>
    <message>
      <source>Preparing {name}…</source>
      <translation>正在准备 {name}…</translation>
    </message>
    <message>
      <source>Previous match</source>
      <translation>上一个匹配项</translation>
    </message>
    <message>
      <source>Previous message</source>
      <translation>上一条消息</translation>
    </message>
    <message>
      <source>Private hosts that may be read</source>
      <translation>允许读取的内网主机</translation>
    </message>
    <message>
      <source>Private mode</source>
      <translation>无痕模式</translation>
    </message>
    <message>
      <source>Private mode is on, so nothing was saved.</source>
      <translation>无痕模式已开启，未保存任何内容。</translation>
    </message>
    <message>
      <source>Private mode: research is not saved</source>
      <translation>无痕模式：不保存研究记录</translation>
    </message>
    <message>
      <source>Private, and saved only if you ask</source>
      <translation>无痕浏览，仅在你要求时保存</translation>
    </message>
    <message>
      <source>Program</source>
      <translation>程序</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Provider</source>
      <translation>搜索源</translation>
    </message>
    <message>
      <source>Providers</source>
      <translation>搜索源</translation>
    </message>
    <message>
      <source>Providers of a Deep search</source>
      <translation>深度搜索使用的搜索源</translation>
    </message>
    <message>
      <source>Proxy</source>
      <translation>代理</translation>
    </message>
    <message>
      <source>Query argument</source>
      <translation>查询参数名</translation>
    </message>
    <message>
      <source>Query sent</source>
      <translation>发送的查询</translation>
    </message>
    <message>
      <source>Questions on Stack Overflow or a sister site, free up to a daily cap.</source>
      <translation>搜索 Stack Overflow 或其姊妹站点的问题，每日有免费额度。</translation>
    </message>
    <message>
      <source>Quick</source>
      <translation>快速</translation>
    </message>
    <message>
      <source>Quick search goes down this list. Providers that are left out come last.</source>
      <translation>快速搜索按此列表依次尝试，未列出的搜索源排在最后。</translation>
    </message>
    <message>
      <source>Quick takes the first provider that answers. Deep asks them all and merges the results.</source>
      <translation>快速搜索采用最先响应的搜索源；深度搜索会查询所有搜索源并合并结果。</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Raise</source>
      <translation>调高</translation>
    </message>
    <message>
      <source>Rank better with local models</source>
      <translation>使用本地模型改善排序</translation>
    </message>
    <message>
      <source>Ranking and checking go on without them, by comparing words.</source>
      <translation>移除后仍可排序和核查，但会改用词语比对。</translation>
    </message>
    <message>
      <source>Ranks results by meaning</source>
      <translation>按语义为结果排序</translation>
    </message>
    <message>
      <source>Rate High</source>
      <translation>评为高</translation>
    </message>
    <message>
      <source>Rate Low</source>
      <translation>评为低</translation>
    </message>
    <message>
      <source>Rate Medium</source>
      <translation>评为中</translation>
    </message>
    <message>
      <source>Rate this site High and list it earlier.</source>
      <translation>将此网站的可信度设为“高”，并排得靠前。</translation>
    </message>
    <message>
      <source>Rate this site High and list it first.</source>
      <translation>将此网站的可信度设为“高”，并排在最前。</translation>
    </message>
    <message>
      <source>Rate this site Low and list it last.</source>
      <translation>将此网站的可信度设为“低”，并排在最后。</translation>
    </message>
    <message>
      <source>Rated {level} · rules: {rules} · lines skipped: {skipped} · updated {time}</source>
      <translation>可信度：{level} · {rules} 条规则 · 跳过 {skipped} 行 · 更新于 {time}</translation>
    </message>
    <message>
      <source>Read</source>
      <translation>读取</translation>
    </message>
    <message>
      <source>Read the passage. Comparing the words does not settle it.</source>
      <translation>请阅读原文。仅比较字词无法判定。</translation>
    </message>
    <message>
      <source>Read the passage. It does not have these words of the claim: {words}.</source>
      <translation>请阅读原文。其中没有论断的这些词：{words}。</translation>
    </message>
    <message>
      <source>Read this page</source>
      <translation>读取此页</translation>
    </message>
    <message>
      <source>Read {time}, not saved</source>
      <translation>读取于 {time}，未保存</translation>
    </message>
    <message>
      <source>Read-only file system</source>
      <translation>文件系统是只读的</translation>
    </message>
    <message>
      <source>Reader</source>
      <translation>阅读</translation>
    </message>
    <message>
      <source>Reading logs: {done} of {total}</source>
      <translation>正在读取日志：{done} / {total}</translation>
    </message>
    <message>
      <source>Reading pages</source>
      <translation>读取网页</translation>
    </message>
    <message>
      <source>Reading the pages again…</source>
      <translation>正在重新读取网页…</translation>
    </message>
    <message>
      <source>Reading the page…</source>
      <translation>正在读取网页…</translation>
    </message>
    <message>
      <source>Reading tool output…</source>
      <translation>正在读取工具输出…</translation>
    </message>
    <message>
      <source>Reading your sessions…</source>
      <translation>正在读取你的会话…</translation>
    </message>
    <message>
      <source>Reading {count} pages…</source>
      <translation>正在读取 {count} 个网页…</translation>
    </message>
    <message>
      <source>Reading {name} ({agents})…</source>
      <translation>正在读取 {name}（{agents}）…</translation>
    </message>
    <message>
      <source>Reading {site}…</source>
      <translation>正在读取 {site}…</translation>
    </message>
    <message>
      <source>Rebuild</source>
      <translation>重建</translation>
    </message>
    <message>
      <source>Recover</source>
      <translation>找回</translation>
    </message>
    <message>
      <source>Recover as of here…</source>
      <translation>找回此时的文件…</translation>
    </message>
    <message>
      <source>Recover {name}</source>
      <translation>找回 {name}</translation>
    </message>
    <message>
      <source>Recover…</source>
      <translation>找回…</translation>
    </message>
    <message>
      <source>Refresh</source>
      <translation>刷新</translation>
    </message>
    <message>
      <source>Reload</source>
      <translation>重新加载</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove bookmark</source>
      <translation>移除书签</translation>
    </message>
    <message>
      <source>Remove the filters</source>
      <translation>清除筛选</translation>
    </message>
    <message>
      <source>Remove the local models?</source>
      <translation>要移除本地模型吗？</translation>
    </message>
    <message>
      <source>Remove the star</source>
      <translation>取消星标</translation>
    </message>
    <message>
      <source>Remove this claim</source>
      <translation>移除此论断</translation>
    </message>
    <message>
      <source>Remove this query</source>
      <translation>移除此查询</translation>
    </message>
    <message>
      <source>Remove {name}</source>
      <translation>移除 {name}</translation>
    </message>
    <message>
      <source>Remove {name}?</source>
      <translation>要移除 {name} 吗？</translation>
    </message>
    <message>
      <source>Remove {word}</source>
      <translation>移除 {word}</translation>
    </message>
    <message>
      <source>Removing the models…</source>
      <translation>正在移除模型…</translation>
    </message>
    <message>
      <source>Rename</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>Rename this session</source>
      <translation>重命名此会话</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Replace {name}?</source>
      <translation>替换 {name}？</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>报告</translation>
    </message>
    <message>
      <source>Repositories</source>
      <translation>仓库</translation>
    </message>
    <message>
      <source>Repositories and issues, free. A token adds code search and allows more requests.</source>
      <translation>搜索仓库和议题，免费。添加令牌后可搜索代码，请求限额也更高。</translation>
    </message>
    <message>
      <source>Request log</source>
      <translation>请求日志</translation>
    </message>
    <message>
      <source>Requests a minute</source>
      <translation>每分钟请求数</translation>
    </message>
    <message>
      <source>Requests a minute with a key</source>
      <translation>使用密钥时的每分钟请求数</translation>
    </message>
    <message>
      <source>Requests in a burst</source>
      <translation>突发请求数</translation>
    </message>
    <message>
      <source>Rerank results by query and context</source>
      <translation>根据查询和上下文重排结果</translation>
    </message>
    <message>
      <source>Research</source>
      <translation>研究</translation>
    </message>
    <message>
      <source>Research preprints, free. It allows one request every three seconds.</source>
      <translation>论文预印本，免费。每三秒允许一次请求。</translation>
    </message>
    <message>
      <source>Research trails</source>
      <translation>研究记录</translation>
    </message>
    <message>
      <source>Research · 1 page read</source>
      <translation>研究 · 已读 1 个网页</translation>
    </message>
    <message>
      <source>Research · {count} pages read</source>
      <translation>研究 · 已读 {count} 个网页</translation>
    </message>
    <message>
      <source>Restore</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Restore a backup</source>
      <translation>从备份恢复</translation>
    </message>
    <message>
      <source>Restore a backup…</source>
      <translation>从备份恢复…</translation>
    </message>
    <message>
      <source>Restore {name}?</source>
      <translation>要恢复 {name} 吗？</translation>
    </message>
    <message>
      <source>Restored</source>
      <translation>已恢复</translation>
    </message>
    <message>
      <source>Results</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>Results appear as they arrive. Press Escape to stop.</source>
      <translation>结果会陆续显示。按 Esc 键停止。</translation>
    </message>
    <message>
      <source>Results are sorted by “relevance”, “matches” or “date”, not “{sort}”.</source>
      <translation>结果按“relevance”、“matches”或“date”排序，不能是“{sort}”。</translation>
    </message>
    <message>
      <source>Results of a Deep search</source>
      <translation>深度搜索的结果数</translation>
    </message>
    <message>
      <source>Results of a Quick search</source>
      <translation>快速搜索的结果数</translation>
    </message>
    <message>
      <source>Resume</source>
      <translation>继续会话</translation>
    </message>
    <message>
      <source>Retries after throttling</source>
      <translation>被限流后的重试次数</translation>
    </message>
    <message>
      <source>Retries on the Messages route</source>
      <translation>Messages 接口的重试次数</translation>
    </message>
    <message>
      <source>Review blocked sites</source>
      <translation>查看已屏蔽的网站</translation>
    </message>
    <message>
      <source>Route</source>
      <translation>接口</translation>
    </message>
    <message>
      <source>Run</source>
      <translation>运行</translation>
    </message>
    <message>
      <source>Run again</source>
      <translation>重新核查</translation>
    </message>
    <message>
      <source>Run the checks again</source>
      <translation>重新核查</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save as HTML</source>
      <translation>存为 HTML</translation>
    </message>
    <message>
      <source>Save as Markdown</source>
      <translation>存为 Markdown</translation>
    </message>
    <message>
      <source>Save as…</source>
      <translation>另存为…</translation>
    </message>
    <message>
      <source>Save the brief</source>
      <translation>保存简报</translation>
    </message>
    <message>
      <source>Save this page</source>
      <translation>保存此页</translation>
    </message>
    <message>
      <source>Saved in the system keyring.</source>
      <translation>已保存在系统密钥环中。</translation>
    </message>
    <message>
      <source>Saved {name}.</source>
      <translation>已保存 {name}。</translation>
    </message>
    <message>
      <source>Saved {path}</source>
      <translation>已保存 {path}</translation>
    </message>
    <message>
      <source>Saved {path}. It is not encrypted, and holds any secret in your conversations.</source>
      <translation>已保存 {path}。文件未加密，对话中出现过的机密都在其中。</translation>
    </message>
    <message>
      <source>Saved {time}</source>
      <translation>保存于 {time}</translation>
    </message>
    <message>
      <source>Saving…</source>
      <translation>正在保存…</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>Search again</source>
      <translation>重新搜索</translation>
    </message>
    <message>
      <source>Search all tool output</source>
      <translation>搜索所有工具输出</translation>
    </message>
    <message>
      <source>Search by meaning. Free up to a daily cap without a key; with a key, each search is billed.</source>
      <translation>按语义搜索。无密钥时每日有免费额度，使用密钥则按次计费。</translation>
    </message>
    <message>
      <source>Search everything</source>
      <translation>搜索全部</translation>
    </message>
    <message>
      <source>Search from here</source>
      <translation>从这里搜索</translation>
    </message>
    <message>
      <source>Search only these sites, or leave empty for any</source>
      <translation>仅搜索这些网站，留空则不限</translation>
    </message>
    <message>
      <source>Search sessions</source>
      <translation>搜索会话</translation>
    </message>
    <message>
      <source>Search stopped</source>
      <translation>搜索已停止</translation>
    </message>
    <message>
      <source>Search the web</source>
      <translation>搜索网络</translation>
    </message>
    <message>
      <source>Search the web for this</source>
      <translation>在网上搜索所选内容</translation>
    </message>
    <message>
      <source>Search the web from here</source>
      <translation>从这里搜索网络</translation>
    </message>
    <message>
      <source>Search the web with the conversation so far</source>
      <translation>结合到此为止的对话搜索网络</translation>
    </message>
    <message>
      <source>Search the web, and each request is listed here.</source>
      <translation>搜索网络后，每个请求都会列在这里。</translation>
    </message>
    <message>
      <source>Search through any MCP server</source>
      <translation>通过任意 MCP 服务器搜索</translation>
    </message>
    <message>
      <source>Searches that the model may run</source>
      <translation>模型可执行的搜索次数</translation>
    </message>
    <message>
      <source>Searches to remember for each provider</source>
      <translation>每个搜索源缓存的搜索数</translation>
    </message>
    <message>
      <source>Searches with a key are billed, so one that is merely found is used only when you name the provider.</source>
      <translation>使用密钥的搜索会计费，因此自动发现的密钥仅在你指定此搜索源时才会使用。</translation>
    </message>
    <message>
      <source>Searches, pages, briefs and checks are not saved.</source>
      <translation>不保存搜索、网页、简报和核查。</translation>
    </message>
    <message>
      <source>Searching finds the session by its note too.</source>
      <translation>搜索备注里的文字也能找到此会话。</translation>
    </message>
    <message>
      <source>Searching, briefs and checks</source>
      <translation>搜索、简报与核查</translation>
    </message>
    <message>
      <source>Searching…</source>
      <translation>正在搜索…</translation>
    </message>
    <message>
      <source>Seconds before Quick also asks the next free provider</source>
      <translation>快速搜索等待多久后加查下一个免费搜索源（秒）</translation>
    </message>
    <message>
      <source>Seconds between those retries</source>
      <translation>重试间隔（秒）</translation>
    </message>
    <message>
      <source>Seconds for a whole search</source>
      <translation>整次搜索超时（秒）</translation>
    </message>
    <message>
      <source>Seconds for each attempt</source>
      <translation>单次尝试超时（秒）</translation>
    </message>
    <message>
      <source>Seconds for one provider</source>
      <translation>单个搜索源超时（秒）</translation>
    </message>
    <message>
      <source>Seconds that a blocked provider rests</source>
      <translation>搜索源被拦截后的冷却时间（秒）</translation>
    </message>
    <message>
      <source>Seconds to fetch a page</source>
      <translation>抓取网页超时（秒）</translation>
    </message>
    <message>
      <source>Seconds to remember results</source>
      <translation>结果缓存时长（秒）</translation>
    </message>
    <message>
      <source>Seconds to wait for a provider's limit</source>
      <translation>限流时最长等待（秒）</translation>
    </message>
    <message>
      <source>Seconds to wait for a verdict</source>
      <translation>等待结论的秒数</translation>
    </message>
    <message>
      <source>Secrets</source>
      <translation>机密项</translation>
    </message>
    <message>
      <source>Select all</source>
      <translation>全选</translation>
    </message>
    <message>
      <source>Separate them with commas.</source>
      <translation>用逗号分隔。</translation>
    </message>
    <message>
      <source>Session</source>
      <translation>会话</translation>
    </message>
    <message>
      <source>Sessions</source>
      <translation>会话</translation>
    </message>
    <message>
      <source>Sessions in these folders or below are neither read nor shown. A bare name means any folder so named.</source>
      <translation>这些文件夹及其子文件夹中的会话既不读取也不显示。只填名称则匹配所有同名文件夹。</translation>
    </message>
    <message>
      <source>Sessions restored: {count}.</source>
      <translation>已恢复 {count} 个会话。</translation>
    </message>
    <message>
      <source>Sessions stay searchable after their files are deleted.</source>
      <translation>文件删除后，会话仍可搜索。</translation>
    </message>
    <message>
      <source>Sessions that you forgot after this backup stay forgotten: {count}.</source>
      <translation>备份之后抹除的 {count} 个会话不会恢复。</translation>
    </message>
    <message>
      <source>Set up providers</source>
      <translation>设置搜索源</translation>
    </message>
    <message>
      <source>Set up {provider}</source>
      <translation>设置 {provider}</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Settings are a plain file, so give a proxy with a password in HTTPS_PROXY instead.</source>
      <translation>设置以明文保存，带密码的代理请改用 HTTPS_PROXY 提供。</translation>
    </message>
    <message>
      <source>Settings…</source>
      <translation>设置…</translation>
    </message>
    <message>
      <source>Shortcuts and search syntax</source>
      <translation>快捷键与搜索语法</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>显示</translation>
    </message>
    <message>
      <source>Show all {count} lines</source>
      <translation>显示全部 {count} 行</translation>
    </message>
    <message>
      <source>Show credibility badges</source>
      <translation>显示可信度标记</translation>
    </message>
    <message>
      <source>Show in its session</source>
      <translation>在会话中显示</translation>
    </message>
    <message>
      <source>Show its history</source>
      <translation>查看历史</translation>
    </message>
    <message>
      <source>Show less</source>
      <translation>收起</translation>
    </message>
    <message>
      <source>Show the image</source>
      <translation>查看图片</translation>
    </message>
    <message>
      <source>Show the state of the index</source>
      <translation>查看索引状态</translation>
    </message>
    <message>
      <source>Show where it was used</source>
      <translation>显示用到它的位置</translation>
    </message>
    <message>
      <source>Showing results for “{query}”.</source>
      <translation>以下是“{query}”的结果。</translation>
    </message>
    <message>
      <source>Sidebar</source>
      <translation>侧边栏</translation>
    </message>
    <message>
      <source>Since a day</source>
      <translation>起始日期</translation>
    </message>
    <message>
      <source>Site</source>
      <translation>站点</translation>
    </message>
    <message>
      <source>Size of a Deep search</source>
      <translation>深度搜索的规模</translation>
    </message>
    <message>
      <source>Smaller text</source>
      <translation>缩小文字</translation>
    </message>
    <message>
      <source>Snippet length, in characters</source>
      <translation>摘要长度（字符）</translation>
    </message>
    <message>
      <source>Some messages are not indexed yet. Searches are complete, but slower.</source>
      <translation>部分消息尚未建立索引。搜索结果依然完整，但速度较慢。</translation>
    </message>
    <message>
      <source>Some of its requests failed. {reason}</source>
      <translation>部分请求失败。{reason}</translation>
    </message>
    <message>
      <source>Something went wrong</source>
      <translation>出了点问题</translation>
    </message>
    <message>
      <source>Sources</source>
      <translation>来源</translation>
    </message>
    <message>
      <source>Speaker</source>
      <translation>发言者</translation>
    </message>
    <message>
      <source>Star</source>
      <translation>加星标</translation>
    </message>
    <message>
      <source>Star or unstar</source>
      <translation>添加或取消星标</translation>
    </message>
    <message>
      <source>Starred</source>
      <translation>已加星标</translation>
    </message>
    <message>
      <source>Start at login</source>
      <translation>登录时启动</translation>
    </message>
    <message>
      <source>Starting the web engine…</source>
      <translation>正在启动网页引擎…</translation>
    </message>
    <message>
      <source>Starting…</source>
      <translation>正在启动…</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Stop a search or a check</source>
      <translation>停止搜索或核查</translation>
    </message>
    <message>
      <source>Stop using this conversation as context</source>
      <translation>不再以此对话为上下文</translation>
    </message>
    <message>
      <source>Stopping…</source>
      <translation>正在停止…</translation>
    </message>
    <message>
      <source>Strong in Chinese. It takes your DeepSeek key, and each search is billed.</source>
      <translation>擅长中文。使用你的 DeepSeek 密钥，按次计费。</translation>
    </message>
    <message>
      <source>Subagent</source>
      <translation>子智能体</translation>
    </message>
    <message>
      <source>Subagents</source>
      <translation>子智能体</translation>
    </message>
    <message>
      <source>Subscribe</source>
      <translation>订阅</translation>
    </message>
    <message>
      <source>Such as http://host:8080 or socks://host:1080. Empty follows the system; none uses no proxy.</source>
      <translation>例如 http://host:8080 或 socks://host:1080。留空则跟随系统，填 none 则不使用代理。</translation>
    </message>
    <message>
      <source>Such as localhost:3000, *.corp.example or 10.1.0.0/16. Agents can read them too.</source>
      <translation>例如 localhost:3000、*.corp.example 或 10.1.0.0/16。智能体也可以读取这些主机。</translation>
    </message>
    <message>
      <source>Such as superuser or unix.</source>
      <translation>例如 superuser 或 unix。</translation>
    </message>
    <message>
      <source>Such as the language and libraries in play. The agent is shown the query as sent.</source>
      <translation>例如正在使用的编程语言和库。智能体会看到实际发送的查询。</translation>
    </message>
    <message>
      <source>Supported</source>
      <translation>有依据</translation>
    </message>
    <message>
      <source>Table</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Tags</source>
      <translation>标签</translation>
    </message>
    <message>
      <source>Tags…</source>
      <translation>标签…</translation>
    </message>
    <message>
      <source>Taken from the environment variable {variable}.</source>
      <translation>取自环境变量 {variable}。</translation>
    </message>
    <message>
      <source>Talk</source>
      <translation>对话</translation>
    </message>
    <message>
      <source>Talk only</source>
      <translation>仅对话</translation>
    </message>
    <message>
      <source>Tasks</source>
      <translation>任务</translation>
    </message>
    <message>
      <source>Test</source>
      <translation>测试</translation>
    </message>
    <message>
      <source>Text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>That did not work</source>
      <translation>操作未能完成</translation>
    </message>
    <message>
      <source>That does not look like a key. Copy it again from the provider's page.</source>
      <translation>这看起来不像密钥。请从搜索源的网站重新复制。</translation>
    </message>
    <message>
      <source>That is not a web address. Type one like docs.python.org.</source>
      <translation>这不是网址。请输入类似 docs.python.org 的网址。</translation>
    </message>
    <message>
      <source>That looks like a key or password, so it was not sent to any provider.</source>
      <translation>这看起来像密钥或密码，因此没有发送给任何搜索源。</translation>
    </message>
    <message>
      <source>The MolaSearch program, if you have installed it. It keeps its own keys.</source>
      <translation>使用你安装的 MolaSearch 程序，密钥由它自行管理。</translation>
    </message>
    <message>
      <source>The PDF has more than the limit of {count} pages.</source>
      <translation>此 PDF 超过了 {count} 页的上限。</translation>
    </message>
    <message>
      <source>The PDF holds no text, only pictures.</source>
      <translation>此 PDF 只有图片，没有文字。</translation>
    </message>
    <message>
      <source>The PDF is damaged and cannot be read.</source>
      <translation>此 PDF 已损坏，无法读取。</translation>
    </message>
    <message>
      <source>The PDF is protected by a password.</source>
      <translation>此 PDF 受密码保护。</translation>
    </message>
    <message>
      <source>The address of {host}, or of the proxy, is not valid.</source>
      <translation>{host} 或代理的地址无效。</translation>
    </message>
    <message>
      <source>The backup is damaged. Text that failed its checksum was left out.</source>
      <translation>备份已损坏。未通过校验的文本已略去。</translation>
    </message>
    <message>
      <source>The brief was copied as Markdown.</source>
      <translation>已将简报复制为 Markdown。</translation>
    </message>
    <message>
      <source>The certificate of {host} is not trusted by this system.</source>
      <translation>{host} 的证书不受本系统信任。</translation>
    </message>
    <message>
      <source>The change</source>
      <translation>改动内容</translation>
    </message>
    <message>
      <source>The change that wrote this line, likeliest first</source>
      <translation>写下这一行的改动，最可能的在前</translation>
    </message>
    <message>
      <source>The channel {name} has an unknown field, “{field}”.</source>
      <translation>通道 {name} 含有未知字段“{field}”。</translation>
    </message>
    <message>
      <source>The channel {name} is not valid: {reason}.</source>
      <translation>通道 {name} 无效：{reason}。</translation>
    </message>
    <message>
      <source>The channel {name} needs a tool, its query argument, and a command or a URL.</source>
      <translation>通道 {name} 需要填写工具、查询参数名，以及命令或网址。</translation>
    </message>
    <message>
      <source>The channel {name} would leave a key in the settings file. Give the key as a secret instead.</source>
      <translation>通道 {name} 会把密钥留在设置文件中。请改用机密项提供密钥。</translation>
    </message>
    <message>
      <source>The check was stopped.</source>
      <translation>核查已停止。</translation>
    </message>
    <message>
      <source>The claim and the page are in different languages, which were not compared. Read the passage.</source>
      <translation>论断与网页的语言不同，未作比较。请阅读原文。</translation>
    </message>
    <message>
      <source>The claim says “{word}”, and the passage does not.</source>
      <translation>论断中有“{word}”，而原文没有。</translation>
    </message>
    <message>
      <source>The compressed data is damaged ({reason}).</source>
      <translation>压缩数据已损坏（{reason}）。</translation>
    </message>
    <message>
      <source>The disk that holds {path} is full. Nothing was lost; free some space.</source>
      <translation>{path} 所在的磁盘已满。数据没有丢失，请释放一些空间。</translation>
    </message>
    <message>
      <source>The doubtful claims, with the pages’ passages</source>
      <translation>存疑的论断，附网页原文</translation>
    </message>
    <message>
      <source>The file is empty.</source>
      <translation>文件为空。</translation>
    </message>
    <message>
      <source>The file was saved as UTF-16. Add the original, or save it as UTF-8.</source>
      <translation>此文件以 UTF-16 编码保存。请添加原始文件，或将其另存为 UTF-8。</translation>
    </message>
    <message>
      <source>The format is detected.</source>
      <translation>自动识别格式。</translation>
    </message>
    <message>
      <source>The free allowance is used up for now. Add a key in Settings, or use another provider.</source>
      <translation>免费额度暂已用完。请在“设置”中添加密钥，或换用其他搜索源。</translation>
    </message>
    <message>
      <source>The index is damaged and will be rebuilt. Until then searches are complete, but slower.</source>
      <translation>索引已损坏，即将重建。在此之前搜索结果依然完整，但速度较慢。</translation>
    </message>
    <message>
      <source>The index was deleted, and indexing is paused.</source>
      <translation>索引已删除，并已暂停建立索引。</translation>
    </message>
    <message>
      <source>The index was rebuilt.</source>
      <translation>索引已重建。</translation>
    </message>
    <message>
      <source>The key is empty.</source>
      <translation>密钥为空。</translation>
    </message>
    <message>
      <source>The key is valid, but the account has no balance.</source>
      <translation>密钥有效，但账户余额不足。</translation>
    </message>
    <message>
      <source>The key was refused ({status}: {words}). Check it in Settings.</source>
      <translation>密钥被拒绝（{status}：{words}）。请在“设置”中检查。</translation>
    </message>
    <message>
      <source>The key works.</source>
      <translation>密钥有效。</translation>
    </message>
    <message>
      <source>The library cannot be read</source>
      <translation>无法读取资料库</translation>
    </message>
    <message>
      <source>The library is damaged. Hindsift repairs it; try again in a moment.</source>
      <translation>资料库已损坏。Hindsift 会自行修复，请稍后再试。</translation>
    </message>
    <message>
      <source>The library was damaged and has been repaired. Messages and steps that could not be saved: {events}, in {sessions}. Restoring a backup brings them back.</source>
      <translation>资料库曾损坏，现已修复。未能挽回的消息和步骤：{events} 条，位于 {sessions}。恢复备份即可找回。</translation>
    </message>
    <message>
      <source>The library was damaged and has been repaired. Nothing is known to be lost.</source>
      <translation>资料库曾损坏，现已修复。未发现任何丢失。</translation>
    </message>
    <message>
      <source>The list's regular expressions are too large, or more than {most}.</source>
      <translation>列表中的正则表达式过大，或超过 {most} 条。</translation>
    </message>
    <message>
      <source>The log does not say whether this change was made.</source>
      <translation>日志没有记录这处改动是否完成。</translation>
    </message>
    <message>
      <source>The model answered without searching.</source>
      <translation>模型未经搜索就给出了回答。</translation>
    </message>
    <message>
      <source>The model {name} cannot run on this machine: {reason}</source>
      <translation>模型 {name} 无法在本机运行：{reason}</translation>
    </message>
    <message>
      <source>The model {name} is damaged or out of date. Install the models again.</source>
      <translation>模型 {name} 已损坏或已过期。请重新安装模型。</translation>
    </message>
    <message>
      <source>The model {name} is no longer installed.</source>
      <translation>模型 {name} 已不在本机。</translation>
    </message>
    <message>
      <source>The models are installed.</source>
      <translation>模型已安装。</translation>
    </message>
    <message>
      <source>The models were removed.</source>
      <translation>模型已移除。</translation>
    </message>
    <message>
      <source>The nearest passage is about another entry.</source>
      <translation>最接近的段落讲的是另一个条目。</translation>
    </message>
    <message>
      <source>The nearest passage is an example, not a statement.</source>
      <translation>最接近的段落是示例，而非陈述。</translation>
    </message>
    <message>
      <source>The nearest sentence does not say “{word}”.</source>
      <translation>最接近的句子中没有“{word}”。</translation>
    </message>
    <message>
      <source>The newest come first. You can search already.</source>
      <translation>先读取最新的会话，现在就可以搜索。</translation>
    </message>
    <message>
      <source>The number of results and the number to skip cannot be negative.</source>
      <translation>结果数量和跳过的数量不能为负数。</translation>
    </message>
    <message>
      <source>The one that searches</source>
      <translation>用于搜索的工具</translation>
    </message>
    <message>
      <source>The other agent starts from these quotations. Secrets are masked.</source>
      <translation>另一个智能体将从这些引文开始。机密信息已遮盖。</translation>
    </message>
    <message>
      <source>The page as its site serves it, in a private browser.</source>
      <translation>在无痕浏览器中显示网站提供的原始网页。</translation>
    </message>
    <message>
      <source>The page did not arrive in time.</source>
      <translation>获取网页超时。</translation>
    </message>
    <message>
      <source>The page from {host} took longer than {seconds} s.</source>
      <translation>从 {host} 获取网页的时间超过了 {seconds} 秒。</translation>
    </message>
    <message>
      <source>The page has no text.</source>
      <translation>网页中没有文字。</translation>
    </message>
    <message>
      <source>The page has “{one}” and “{other}” the other way round.</source>
      <translation>网页中“{one}”与“{other}”的位置正好相反。</translation>
    </message>
    <message>
      <source>The page is larger than the limit of {size} MB.</source>
      <translation>网页超过了 {size} MB 的上限。</translation>
    </message>
    <message>
      <source>The page never names “{name}”.</source>
      <translation>网页从未提到“{name}”。</translation>
    </message>
    <message>
      <source>The page only asks this.</source>
      <translation>网页只是提出了这个问题。</translation>
    </message>
    <message>
      <source>The page says only part of this.</source>
      <translation>网页只提到了其中一部分。</translation>
    </message>
    <message>
      <source>The page says this.</source>
      <translation>网页中有此说法。</translation>
    </message>
    <message>
      <source>The page says “{stated}” where the claim says “{claimed}”.</source>
      <translation>网页说的是“{stated}”，而论断说的是“{claimed}”。</translation>
    </message>
    <message>
      <source>The page says “{word}”, and the claim does not.</source>
      <translation>网页中有“{word}”，而论断没有。</translation>
    </message>
    <message>
      <source>The page sets a condition that the claim leaves out.</source>
      <translation>网页附有条件，而论断没有提到。</translation>
    </message>
    <message>
      <source>The page that it cites</source>
      <translation>它引用的网页</translation>
    </message>
    <message>
      <source>The page’s text alone. Nothing runs, and nothing else is loaded.</source>
      <translation>仅显示网页正文，不运行脚本，也不加载其他内容。</translation>
    </message>
    <message>
      <source>The page’s text was saved.</source>
      <translation>已保存网页正文。</translation>
    </message>
    <message>
      <source>The passage does not give “{word}” as the default.</source>
      <translation>原文没有说默认值是“{word}”。</translation>
    </message>
    <message>
      <source>The passage has “{word}”, but perhaps about something else.</source>
      <translation>原文中有“{word}”，但可能另有所指。</translation>
    </message>
    <message>
      <source>The passage is no longer on this page. The page may have changed.</source>
      <translation>网页上已找不到这段原文，内容可能已有改动。</translation>
    </message>
    <message>
      <source>The presets for Parallel and MolaSearch are in the list above.</source>
      <translation>Parallel 和 MolaSearch 的预设已在上方列表中。</translation>
    </message>
    <message>
      <source>The proxy would not connect to {host}. Check the proxy in Settings.</source>
      <translation>代理拒绝连接到 {host}。请在“设置”中检查代理。</translation>
    </message>
    <message>
      <source>The record has gaps, so this may differ from the real file:</source>
      <translation>记录不完整，因此可能与真实文件不同：</translation>
    </message>
    <message>
      <source>The reply could not be read. Check this provider's address in Settings.</source>
      <translation>无法解析响应。请在“设置”中检查此搜索源的地址。</translation>
    </message>
    <message>
      <source>The reply from {host} broke off or was damaged. Try again.</source>
      <translation>{host} 的响应中断或已损坏。请重试。</translation>
    </message>
    <message>
      <source>The reply is compressed as {encoding}, which was not asked for.</source>
      <translation>响应使用了未请求的压缩格式 {encoding}。</translation>
    </message>
    <message>
      <source>The reply of {endpoint} could not be read. Check this provider's address in Settings.</source>
      <translation>无法解析 {endpoint} 的响应。请在“设置”中检查此搜索源的地址。</translation>
    </message>
    <message>
      <source>The same verdict, from other words. The passage was {passage}</source>
      <translation>结论相同，但依据变了。原先的依据是：{passage}</translation>
    </message>
    <message>
      <source>The scheme, host and any prefix before the service's own path.</source>
      <translation>协议、主机，以及服务自身路径之前的前缀（如有）。</translation>
    </message>
    <message>
      <source>The search ended after {seconds} s, before it answered.</source>
      <translation>搜索已在 {seconds} 秒后结束，此搜索源未及时响应。</translation>
    </message>
    <message>
      <source>The search was cancelled.</source>
      <translation>搜索已取消。</translation>
    </message>
    <message>
      <source>The server does not allow JSON (403). Add json to search.formats in its settings.yml.</source>
      <translation>服务器不允许 JSON 格式（403）。请在其 settings.yml 的 search.formats 中添加 json。</translation>
    </message>
    <message>
      <source>The server's bot limiter turned the search away ({status}). Add this machine's address to pass_ip in its limiter.toml, or use a server of your own.</source>
      <translation>服务器的机器人限制器拒绝了这次搜索（{status}）。请把本机地址加入其 limiter.toml 的 pass_ip，或使用自己的服务器。</translation>
    </message>
    <message>
      <source>The server's search engines did not answer it ({engines}).</source>
      <translation>服务器的搜索引擎均未响应（{engines}）。</translation>
    </message>
    <message>
      <source>The service cannot be reached from here, so it was not stopped.</source>
      <translation>从这里无法连接后台服务，因此未能停止它。</translation>
    </message>
    <message>
      <source>The service cannot run, because {path} cannot be written.</source>
      <translation>后台服务无法运行，因为无法写入 {path}。</translation>
    </message>
    <message>
      <source>The service cannot run, because {path} is not a private folder.</source>
      <translation>后台服务无法运行，因为 {path} 不是私有文件夹。</translation>
    </message>
    <message>
      <source>The service did not start. `hindsift service run` shows why.</source>
      <translation>后台服务未能启动。运行 `hindsift service run` 可查看原因。</translation>
    </message>
    <message>
      <source>The service is running already.</source>
      <translation>后台服务已在运行。</translation>
    </message>
    <message>
      <source>The service is switched off by the setting {key}.</source>
      <translation>后台服务已被设置项 {key} 关闭。</translation>
    </message>
    <message>
      <source>The service is switched off by the variable {name}.</source>
      <translation>后台服务已被环境变量 {name} 关闭。</translation>
    </message>
    <message>
      <source>The service is unavailable ({status}: {words}). Try again later.</source>
      <translation>服务不可用（{status}：{words}）。请稍后重试。</translation>
    </message>
    <message>
      <source>The session cited as {citation} is gone: it was deleted, forgotten or excluded, or is not shared.</source>
      <translation>{citation} 引用的会话已不存在：它已被删除、抹除或排除，或者未共享。</translation>
    </message>
    <message>
      <source>The site did not answer. This is your copy from {time}.</source>
      <translation>网站没有响应。这是你在 {time} 保存的副本。</translation>
    </message>
    <message>
      <source>The speaker is “user” or “assistant”, not “{speaker}”.</source>
      <translation>发言者只能是“user”或“assistant”，不能是“{speaker}”。</translation>
    </message>
    <message>
      <source>The system keyring failed ({kind}). Check that it is running and unlocked.</source>
      <translation>系统密钥环出错（{kind}）。请确认它正在运行且已解锁。</translation>
    </message>
    <message>
      <source>The system keyring is locked. Unlock it and try again.</source>
      <translation>系统密钥环已锁定。请解锁后重试。</translation>
    </message>
    <message>
      <source>The system keyring is not answering. If it is locked, unlock it and try again.</source>
      <translation>系统密钥环没有响应。如果它已锁定，请解锁后重试。</translation>
    </message>
    <message>
      <source>The test is free.</source>
      <translation>测试不收费。</translation>
    </message>
    <message>
      <source>The text cited as {citation} is gone from its session.</source>
      <translation>{citation} 引用的文本已不在其会话中。</translation>
    </message>
    <message>
      <source>The text cited as {citation} is gone: spill files are temporary.</source>
      <translation>{citation} 引用的文本已不存在：转存文件只是临时文件。</translation>
    </message>
    <message>
      <source>The text is no longer shown, but a long search holds it on the disk. It is erased after that.</source>
      <translation>这些文本已不再显示，但因有一项耗时较长的搜索，仍暂留在磁盘上，搜索结束后即会抹除。</translation>
    </message>
    <message>
      <source>The time range is day, week, month or year, not “{value}”.</source>
      <translation>时间范围只能是 day、week、month 或 year，不能是“{value}”。</translation>
    </message>
    <message>
      <source>The tool reported an error: {words}</source>
      <translation>工具报告了错误：{words}</translation>
    </message>
    <message>
      <source>The tool's reply holds no links: {words}</source>
      <translation>工具的响应中没有链接：{words}</translation>
    </message>
    <message>
      <source>The user went back to before this change, which may have undone it.</source>
      <translation>用户回退到了这处改动之前，它可能已被撤销。</translation>
    </message>
    <message>
      <source>The web</source>
      <translation>网络搜索</translation>
    </message>
    <message>
      <source>The web engine cannot start on this computer; `hindsift doctor` says why. Reader still works here.</source>
      <translation>网页引擎无法在本机启动，运行 `hindsift doctor` 可查看原因。阅读模式仍可使用。</translation>
    </message>
    <message>
      <source>The zip file expands to more than {size} GB of logs.</source>
      <translation>zip 文件解压后的日志超过 {size} GB。</translation>
    </message>
    <message>
      <source>The zip file is damaged or incomplete ({reason}). Download it again.</source>
      <translation>zip 文件已损坏或不完整（{reason}）。请重新下载。</translation>
    </message>
    <message>
      <source>The zip file is protected by a password. Unpack it and add the folder.</source>
      <translation>zip 文件受密码保护。请先解压，再添加文件夹。</translation>
    </message>
    <message>
      <source>Their values are stored in the keyring.</source>
      <translation>它们的值保存在密钥环中。</translation>
    </message>
    <message>
      <source>Theme</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>There are more. `hindsift status` lists them all.</source>
      <translation>还有更多。运行 `hindsift status` 可查看全部。</translation>
    </message>
    <message>
      <source>There is a lot of it, so this takes longer.</source>
      <translation>内容很多，所以需要更长时间。</translation>
    </message>
    <message>
      <source>There is already a channel named {name}.</source>
      <translation>已存在名为 {name} 的通道。</translation>
    </message>
    <message>
      <source>There is no brief</source>
      <translation>未能生成简报</translation>
    </message>
    <message>
      <source>There is no file {path}, so its line cannot be read.</source>
      <translation>文件 {path} 不存在，无法读取该行。</translation>
    </message>
    <message>
      <source>There is no folder {path}.</source>
      <translation>文件夹 {path} 不存在。</translation>
    </message>
    <message>
      <source>There is no provider “{name}”. There are: {names}.</source>
      <translation>没有名为“{name}”的搜索源。现有：{names}。</translation>
    </message>
    <message>
      <source>There is no service on this system. The window and the agents keep the index current themselves.</source>
      <translation>此系统上没有后台服务。窗口和智能体会自行更新索引。</translation>
    </message>
    <message>
      <source>There is no session “{name}”. It may have been deleted, forgotten or excluded, or not be shared.</source>
      <translation>找不到会话“{name}”。它可能已被删除、抹除或排除，或者未共享。</translation>
    </message>
    <message>
      <source>There is no setting “{key}”. Did you mean {close}?</source>
      <translation>没有“{key}”这项设置。你要找的是 {close} 吗？</translation>
    </message>
    <message>
      <source>There is no setting “{key}”. `hindsift config list` shows them all.</source>
      <translation>没有“{key}”这项设置。运行 `hindsift config list` 可查看全部设置。</translation>
    </message>
    <message>
      <source>There is no source {number}.</source>
      <translation>来源 {number} 不存在。</translation>
    </message>
    <message>
      <source>There is not enough free space in {path} to restore this backup.</source>
      <translation>{path} 的可用空间不足，无法恢复此备份。</translation>
    </message>
    <message>
      <source>These are samples. Use my own sessions</source>
      <translation>当前为示例，改用我自己的会话</translation>
    </message>
    <message>
      <source>These results are from a search made moments ago. Choose Fresh to ask again.</source>
      <translation>这些结果来自刚才的搜索。选择“跳过缓存”可重新搜索。</translation>
    </message>
    <message>
      <source>These settings were left as they are: {keys}.</source>
      <translation>以下设置保持不变：{keys}。</translation>
    </message>
    <message>
      <source>These still hold some of its text. Forget them too to erase it all.

{titles}</source>
      <translation>以下会话仍含有它的部分文本。如需彻底清除，请一并抹除。

{titles}</translation>
    </message>
    <message>
      <source>They appear here as Hindsift reads them.</source>
      <translation>Hindsift 读到的会话会陆续显示在这里。</translation>
    </message>
    <message>
      <source>They cover subdomains, and come before every list and rule.</source>
      <translation>同时适用于子域名，并优先于所有列表和规则。</translation>
    </message>
    <message>
      <source>They find sessions by meaning, rank results and check claims, on this computer.</source>
      <translation>它们在本机上按含义查找会话、为结果排序并核查论断。</translation>
    </message>
    <message>
      <source>Thinking</source>
      <translation>思考</translation>
    </message>
    <message>
      <source>This address is private</source>
      <translation>这是内网地址</translation>
    </message>
    <message>
      <source>This answer makes no claim that a page could support.</source>
      <translation>此回答中没有可用网页佐证的论断。</translation>
    </message>
    <message>
      <source>This claim cites no page.</source>
      <translation>此论断没有引用任何网页。</translation>
    </message>
    <message>
      <source>This claim cites nothing. Search the web for a source.</source>
      <translation>此论断没有引用任何来源。可上网查找出处。</translation>
    </message>
    <message>
      <source>This command may have changed the file: {command}</source>
      <translation>这条命令可能改动了该文件：{command}</translation>
    </message>
    <message>
      <source>This conversation stays on your computer. Only the words shown here are sent.</source>
      <translation>此对话只保留在本机，仅发送这里显示的词语。</translation>
    </message>
    <message>
      <source>This edit does not fit the recorded text, and was left out.</source>
      <translation>这次编辑与记录的文本对不上，已略过。</translation>
    </message>
    <message>
      <source>This is a file of type {type}. Only web pages, text, Markdown and PDF can be read.</source>
      <translation>这是 {type} 类型的文件。只能读取网页、文本、Markdown 和 PDF。</translation>
    </message>
    <message>
      <source>This is a web page, not a list of sites. Use the address of the raw file.</source>
      <translation>这是网页，不是网站列表。请使用原始文件的网址。</translation>
    </message>
    <message>
      <source>This is not a web address, so it is not rated.</source>
      <translation>这不是网址，因此没有评级。</translation>
    </message>
    <message>
      <source>This is the local verdict, because the judge gave none. {reason}</source>
      <translation>评判模型没有给出结论，这是本地的结论。{reason}</translation>
    </message>
    <message>
      <source>This is the whole change. The file is backed up first.</source>
      <translation>以下是全部改动。修改前会先备份文件。</translation>
    </message>
    <message>
      <source>This line was written in {path}</source>
      <translation>这一行最初写在 {path} 中</translation>
    </message>
    <message>
      <source>This link is a file</source>
      <translation>此链接指向文件</translation>
    </message>
    <message>
      <source>This message is gone: the session's log was rewritten.</source>
      <translation>此消息已不存在：会话日志已被重写。</translation>
    </message>
    <message>
      <source>This only indented or moved the line. Who wrote it is not known.</source>
      <translation>这处改动只是缩进或移动了该行，不知道它最初是谁写的。</translation>
    </message>
    <message>
      <source>This only lists the downloads of a Claude.ai export. Add conversations-000.zip from that list.</source>
      <translation>这只是 Claude.ai 导出内容的下载清单。请添加清单中的 conversations-000.zip。</translation>
    </message>
    <message>
      <source>This page crashed</source>
      <translation>网页已崩溃</translation>
    </message>
    <message>
      <source>This page did not load</source>
      <translation>网页加载失败</translation>
    </message>
    <message>
      <source>This page has no text to read. Open it in Live to see it.</source>
      <translation>此网页没有可读取的文字。请切换到“原网页”查看。</translation>
    </message>
    <message>
      <source>This page is behind a paywall or a sign-in. Open it in Live, and read that page instead.</source>
      <translation>此网页需要付费或登录。请切换到“原网页”，再从那里读取。</translation>
    </message>
    <message>
      <source>This page needs a browser</source>
      <translation>此网页需要用浏览器打开</translation>
    </message>
    <message>
      <source>This page needs scripts to show its text. Open it in Live, and read that page instead.</source>
      <translation>此网页需要运行脚本才能显示正文。请切换到“原网页”，再从那里读取。</translation>
    </message>
    <message>
      <source>This read may have cut very long lines.</source>
      <translation>这次读取可能截断了很长的行。</translation>
    </message>
    <message>
      <source>This read shows other lines than the recorded text has.</source>
      <translation>这次读取显示的行与记录的文本不符。</translation>
    </message>
    <message>
      <source>This regular expression cannot be used ({reason}). Look-around and back-references are not supported.</source>
      <translation>无法使用此正则表达式（{reason}）。不支持环视和反向引用。</translation>
    </message>
    <message>
      <source>This session cited and fetched no page.</source>
      <translation>此会话没有引用或抓取任何网页。</translation>
    </message>
    <message>
      <source>This session has been deleted, forgotten or excluded.</source>
      <translation>此会话已被删除、抹除或排除。</translation>
    </message>
    <message>
      <source>This session has just been shortened.</source>
      <translation>此会话的内容刚被缩减。</translation>
    </message>
    <message>
      <source>This text can have at most {most} characters.</source>
      <translation>这段文字最多可有 {most} 个字符。</translation>
    </message>
    <message>
      <source>This trail holds no checks. Make one with “Check this answer”.</source>
      <translation>这份研究记录中没有核查。可通过“核查此回答”发起。</translation>
    </message>
    <message>
      <source>This version of Hindsift cannot read it. Its stored sessions stay searchable. Update Hindsift.</source>
      <translation>此版本的 Hindsift 无法读取它。已保存的会话仍可搜索。请更新 Hindsift。</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Today</source>
      <translation>今天</translation>
    </message>
    <message>
      <source>Tokens that the model may write</source>
      <translation>模型可输出的词元数</translation>
    </message>
    <message>
      <source>Too many terms (the limit is {most}). Left out: {terms}</source>
      <translation>关键词过多（上限为 {most} 个），已忽略：{terms}</translation>
    </message>
    <message>
      <source>Took</source>
      <translation>耗时</translation>
    </message>
    <message>
      <source>Tool</source>
      <translation>工具</translation>
    </message>
    <message>
      <source>Tool call</source>
      <translation>工具调用</translation>
    </message>
    <message>
      <source>Tool result</source>
      <translation>工具结果</translation>
    </message>
    <message>
      <source>Top pages fetched for excerpts</source>
      <translation>为生成摘录而抓取的网页数</translation>
    </message>
    <message>
      <source>Try a deep search</source>
      <translation>试试深度搜索</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Try fewer or more common words.</source>
      <translation>请减少关键词，或换用更常见的词。</translation>
    </message>
    <message>
      <source>Try other words, or a part of one.</source>
      <translation>换几个词，或只输入词的一部分试试。</translation>
    </message>
    <message>
      <source>Try the samples</source>
      <translation>试用示例</translation>
    </message>
    <message>
      <source>Try “timeout”, “连接池” or “UserById”, then click a session to land on the match.</source>
      <translation>试试“timeout”“连接池”或“UserById”，然后点击会话，直达匹配处。</translation>
    </message>
    <message>
      <source>Turn private mode off</source>
      <translation>关闭无痕模式</translation>
    </message>
    <message>
      <source>Type a question and press Enter. No key is needed.</source>
      <translation>输入问题后按回车键即可，无需密钥。</translation>
    </message>
    <message>
      <source>Type its name or path. It may have been deleted.</source>
      <translation>输入文件名或路径，已删除的文件也可以。</translation>
    </message>
    <message>
      <source>Type or paste an address</source>
      <translation>输入或粘贴网址</translation>
    </message>
    <message>
      <source>Type something to search for.</source>
      <translation>请输入要搜索的内容。</translation>
    </message>
    <message>
      <source>Type whatever you remember, in any language: a few words, a question, an error or a file's name.</source>
      <translation>记得什么就输入什么，任何语言都行：几个词、一个问题、一条报错或一个文件名。</translation>
    </message>
    <message>
      <source>Unchanged</source>
      <translation>保持不变</translation>
    </message>
    <message>
      <source>Unclear</source>
      <translation>无法判定</translation>
    </message>
    <message>
      <source>Undated</source>
      <translation>日期不明</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Unrated</source>
      <translation>未评级</translation>
    </message>
    <message>
      <source>Unreachable</source>
      <translation>无法访问</translation>
    </message>
    <message>
      <source>Unreadable files</source>
      <translation>无法读取的文件</translation>
    </message>
    <message>
      <source>Until a day</source>
      <translation>截止日期</translation>
    </message>
    <message>
      <source>Untitled</source>
      <translation>无标题</translation>
    </message>
    <message>
      <source>Up to date. New messages: {count}.</source>
      <translation>已是最新，新增 {count} 条消息。</translation>
    </message>
    <message>
      <source>Update {name}</source>
      <translation>更新 {name}</translation>
    </message>
    <message>
      <source>Upkeep</source>
      <translation>维护</translation>
    </message>
    <message>
      <source>Use all that are on</source>
      <translation>使用所有已启用的搜索源</translation>
    </message>
    <message>
      <source>Use my own sessions</source>
      <translation>使用我自己的会话</translation>
    </message>
    <message>
      <source>Use the background service</source>
      <translation>使用后台服务</translation>
    </message>
    <message>
      <source>Use the key in the environment</source>
      <translation>使用环境变量中的密钥</translation>
    </message>
    <message>
      <source>Use the local models when they are installed</source>
      <translation>使用已安装的本地模型</translation>
    </message>
    <message>
      <source>Use this provider</source>
      <translation>使用此搜索源</translation>
    </message>
    <message>
      <source>Use {provider}</source>
      <translation>使用 {provider}</translation>
    </message>
    <message>
      <source>User-Agent</source>
      <translation>User-Agent</translation>
    </message>
    <message>
      <source>Usual size</source>
      <translation>默认大小</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Variable or header</source>
      <translation>变量或请求头</translation>
    </message>
    <message>
      <source>Verify</source>
      <translation>核查</translation>
    </message>
    <message>
      <source>Verify claims</source>
      <translation>核查论断</translation>
    </message>
    <message>
      <source>Verify claims…</source>
      <translation>核查论断…</translation>
    </message>
    <message>
      <source>Waiting for an answer.</source>
      <translation>正在等待响应。</translation>
    </message>
    <message>
      <source>Waiting for providers</source>
      <translation>等待搜索源</translation>
    </message>
    <message>
      <source>Waiting for the keyring… If it is locked, your system may ask for its password.</source>
      <translation>正在等待密钥环…如果它已锁定，系统可能会要求输入密码。</translation>
    </message>
    <message>
      <source>Watching for new messages</source>
      <translation>正在监测新消息</translation>
    </message>
    <message>
      <source>Weaker matches</source>
      <translation>较弱的匹配</translation>
    </message>
    <message>
      <source>Web</source>
      <translation>网络</translation>
    </message>
    <message>
      <source>Web results</source>
      <translation>网络搜索结果</translation>
    </message>
    <message>
      <source>Welcome to Hindsift</source>
      <translation>欢迎使用 Hindsift</translation>
    </message>
    <message>
      <source>What changed</source>
      <translation>有何变化</translation>
    </message>
    <message>
      <source>What is left out</source>
      <translation>排除的内容</translation>
    </message>
    <message>
      <source>What it may read</source>
      <translation>可读取的内容</translation>
    </message>
    <message>
      <source>What it reads goes to its model provider, with secrets masked.</source>
      <translation>它读到的内容会在遮蔽机密信息后发送给其模型服务商。</translation>
    </message>
    <message>
      <source>What to search</source>
      <translation>搜索范围</translation>
    </message>
    <message>
      <source>What {agent} may read</source>
      <translation>{agent} 可读取的内容</translation>
    </message>
    <message>
      <source>When empty, APIs are told Hindsift's name and web pages a browser's.</source>
      <translation>留空时，对 API 使用 Hindsift 的名称，对网页使用浏览器的名称。</translation>
    </message>
    <message>
      <source>When empty, all that are switched on.</source>
      <translation>留空则使用所有已启用的搜索源。</translation>
    </message>
    <message>
      <source>Where a log records who wrote a prompt, these kinds count as typed by you. An empty list allows all.</source>
      <translation>如果日志记录了提问的来源，这些类型会视为由你输入。留空则不限。</translation>
    </message>
    <message>
      <source>Where the search index is built. When empty, it is beside the library.</source>
      <translation>搜索索引的存放位置。留空则与资料库放在一起。</translation>
    </message>
    <message>
      <source>Which machine is it from?</source>
      <translation>它来自哪台机器？</translation>
    </message>
    <message>
      <source>Which query went to which provider, and what came of it.</source>
      <translation>查看哪条查询发给了哪个搜索源，以及结果如何。</translation>
    </message>
    <message>
      <source>Which session wrote a line? Type its number, or paste it</source>
      <translation>哪个会话写了某一行？输入行号，或粘贴该行</translation>
    </message>
    <message>
      <source>Why this rating?</source>
      <translation>为何这样评级？</translation>
    </message>
    <message>
      <source>With a key, the test is one billed search.</source>
      <translation>使用密钥时，测试会按一次搜索计费。</translation>
    </message>
    <message>
      <source>With a star</source>
      <translation>已加星标</translation>
    </message>
    <message>
      <source>With a tag</source>
      <translation>带某个标签</translation>
    </message>
    <message>
      <source>With steps: commands, edits and their output</source>
      <translation>包含步骤：命令、编辑及其输出</translation>
    </message>
    <message>
      <source>With your providers, and words from its conversation unless you switch that off.</source>
      <translation>使用你的搜索源，并从其对话中补充关键词（可关闭）。</translation>
    </message>
    <message>
      <source>Without a word</source>
      <translation>排除某词</translation>
    </message>
    <message>
      <source>Working…</source>
      <translation>正在处理…</translation>
    </message>
    <message>
      <source>Write</source>
      <translation>写入</translation>
    </message>
    <message>
      <source>Write each environment variable as NAME=value.</source>
      <translation>请按 NAME=value 的格式填写每个环境变量。</translation>
    </message>
    <message>
      <source>Write the claim to check.</source>
      <translation>请填写要核查的论断。</translation>
    </message>
    <message>
      <source>Written by members of the community at {site}. Quality varies.</source>
      <translation>由 {site} 的社区成员撰写，质量参差不齐。</translation>
    </message>
    <message>
      <source>Yes, share them</source>
      <translation>是，共享这些会话</translation>
    </message>
    <message>
      <source>Yesterday</source>
      <translation>昨天</translation>
    </message>
    <message>
      <source>You</source>
      <translation>你</translation>
    </message>
    <message>
      <source>You blocked {site}.</source>
      <translation>你已屏蔽 {site}。</translation>
    </message>
    <message>
      <source>You can carry on; if it happens again, restart Hindsift. {path} says where it failed. It holds no keys and no conversation text, so it is safe to attach to a report.</source>
      <translation>你可以继续使用；如果再次出现，请重启 Hindsift。{path} 记录了出错位置，其中不含密钥和对话内容，可放心附在问题反馈中。</translation>
    </message>
    <message>
      <source>You discussed this before</source>
      <translation>你之前讨论过</translation>
    </message>
    <message>
      <source>You do not subscribe to {source}.</source>
      <translation>你没有订阅 {source}。</translation>
    </message>
    <message>
      <source>You lowered {site}.</source>
      <translation>你已调低 {site} 的可信度。</translation>
    </message>
    <message>
      <source>You pinned {site}.</source>
      <translation>你已置顶 {site}。</translation>
    </message>
    <message>
      <source>You raised {site}.</source>
      <translation>你已调高 {site} 的可信度。</translation>
    </message>
    <message>
      <source>You typed nothing in this session.</source>
      <translation>你没有在此会话中输入过内容。</translation>
    </message>
    <message>
      <source>Your choices about sites</source>
      <translation>自定义网站评级</translation>
    </message>
    <message>
      <source>Your library records no edit of this file by an agent.</source>
      <translation>资料库中没有智能体编辑此文件的记录。</translation>
    </message>
    <message>
      <source>Your own language model can settle near misses. Its verdict counts only if it quotes the page.</source>
      <translation>你自己的语言模型可以判定似是而非的论断。只有引用了网页原文，它的结论才算数。</translation>
    </message>
    <message>
      <source>Your own metasearch server. It is used once it has an address.</source>
      <translation>你自建的元搜索服务器，填写地址后即可使用。</translation>
    </message>
    <message>
      <source>Your prompts</source>
      <translation>你的提问</translation>
    </message>
    <message>
      <source>Your research</source>
      <translation>你的研究</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>[In a project that is not shared]</source>
      <translation>[位于未共享的项目中]</translation>
    </message>
    <message>
      <source>[{count} characters left out]</source>
      <translation>［省略了 {count} 个字符］</translation>
    </message>
    <message>
      <source>a JSON object</source>
      <translation>JSON 对象</translation>
    </message>
    <message>
      <source>a JSON object was expected</source>
      <translation>应为 JSON 对象</translation>
    </message>
    <message>
      <source>a folder cannot be read</source>
      <translation>有文件夹无法读取</translation>
    </message>
    <message>
      <source>a list of text items</source>
      <translation>文本列表</translation>
    </message>
    <message>
      <source>a list whose items begin with “-” was expected</source>
      <translation>应为各项以“-”开头的列表</translation>
    </message>
    <message>
      <source>a number</source>
      <translation>数字</translation>
    </message>
    <message>
      <source>a number from {low} to {high}</source>
      <translation>{low} 到 {high} 之间的数字</translation>
    </message>
    <message>
      <source>a whole number</source>
      <translation>整数</translation>
    </message>
    <message>
      <source>a whole number from {low} to {high}</source>
      <translation>{low} 到 {high} 之间的整数</translation>
    </message>
    <message>
      <source>answering a question</source>
      <translation>回答提问</translation>
    </message>
    <message>
      <source>archived</source>
      <translation>已归档</translation>
    </message>
    <message>
      <source>bookmarked</source>
      <translation>已加书签</translation>
    </message>
    <message>
      <source>cited in 1 session</source>
      <translation>被 1 个会话引用</translation>
    </message>
    <message>
      <source>cited in {count} sessions</source>
      <translation>被 {count} 个会话引用</translation>
    </message>
    <message>
      <source>compacted the context</source>
      <translation>压缩了上下文</translation>
    </message>
    <message>
      <source>declined</source>
      <translation>已拒绝</translation>
    </message>
    <message>
      <source>declining the step above</source>
      <translation>拒绝了上一步</translation>
    </message>
    <message>
      <source>edited 1 file</source>
      <translation>编辑了 1 个文件</translation>
    </message>
    <message>
      <source>edited {count} files</source>
      <translation>编辑了 {count} 个文件</translation>
    </message>
    <message>
      <source>exit {status}</source>
      <translation>退出码 {status}</translation>
    </message>
    <message>
      <source>failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>fetched 1 page</source>
      <translation>获取了 1 个网页</translation>
    </message>
    <message>
      <source>fetched {count} pages</source>
      <translation>获取了 {count} 个网页</translation>
    </message>
    <message>
      <source>from the parent session</source>
      <translation>来自父会话</translation>
    </message>
    <message>
      <source>gone from disk ·</source>
      <translation>已不在磁盘上 ·</translation>
    </message>
    <message>
      <source>hide summary</source>
      <translation>隐藏摘要</translation>
    </message>
    <message>
      <source>huggingface.co or a mirror of it.</source>
      <translation>huggingface.co 或其镜像。</translation>
    </message>
    <message>
      <source>image</source>
      <translation>图片</translation>
    </message>
    <message>
      <source>in a changed file's name</source>
      <translation>在改动的文件名中</translation>
    </message>
    <message>
      <source>in a command</source>
      <translation>在命令中</translation>
    </message>
    <message>
      <source>in a command's output</source>
      <translation>在命令的输出中</translation>
    </message>
    <message>
      <source>in a tool's input or output</source>
      <translation>在工具的输入或输出中</translation>
    </message>
    <message>
      <source>in your note</source>
      <translation>在你的备注中</translation>
    </message>
    <message>
      <source>indexing has failed</source>
      <translation>索引失败</translation>
    </message>
    <message>
      <source>indexing is paused</source>
      <translation>索引已暂停</translation>
    </message>
    <message>
      <source>indexing…</source>
      <translation>正在建立索引…</translation>
    </message>
    <message>
      <source>it is another program</source>
      <translation>这是另一个程序</translation>
    </message>
    <message>
      <source>kept copy</source>
      <translation>留存副本</translation>
    </message>
    <message>
      <source>more</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>no folder added</source>
      <translation>未添加文件夹</translation>
    </message>
    <message>
      <source>no longer in the agent's log</source>
      <translation>已不在智能体的日志中</translation>
    </message>
    <message>
      <source>now</source>
      <translation>刚刚</translation>
    </message>
    <message>
      <source>on {machine}</source>
      <translation>在 {machine} 上</translation>
    </message>
    <message>
      <source>one of the lines that mark Hindsift's part is missing</source>
      <translation>用于标记 Hindsift 所写部分的行缺失了一行</translation>
    </message>
    <message>
      <source>only in another copy of the log</source>
      <translation>仅见于日志的另一份副本</translation>
    </message>
    <message>
      <source>ran 1 command</source>
      <translation>运行了 1 条命令</translation>
    </message>
    <message>
      <source>ran 1 subagent</source>
      <translation>运行了 1 个子智能体</translation>
    </message>
    <message>
      <source>ran {count} commands</source>
      <translation>运行了 {count} 条命令</translation>
    </message>
    <message>
      <source>ran {count} subagents</source>
      <translation>运行了 {count} 个子智能体</translation>
    </message>
    <message>
      <source>read 1 file</source>
      <translation>读取了 1 个文件</translation>
    </message>
    <message>
      <source>read {count} files</source>
      <translation>读取了 {count} 个文件</translation>
    </message>
    <message>
      <source>reading…</source>
      <translation>正在读取…</translation>
    </message>
    <message>
      <source>searched once</source>
      <translation>搜索了 1 次</translation>
    </message>
    <message>
      <source>searched twice</source>
      <translation>搜索了 2 次</translation>
    </message>
    <message>
      <source>searched {count} times</source>
      <translation>搜索了 {count} 次</translation>
    </message>
    <message>
      <source>show summary</source>
      <translation>显示摘要</translation>
    </message>
    <message>
      <source>similar meaning</source>
      <translation>意思相近</translation>
    </message>
    <message>
      <source>starred</source>
      <translation>已加星标</translation>
    </message>
    <message>
      <source>subagent</source>
      <translation>子智能体</translation>
    </message>
    <message>
      <source>text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>the change would touch other settings</source>
      <translation>此改动会影响其他设置</translation>
    </message>
    <message>
      <source>true or false</source>
      <translation>true 或 false</translation>
    </message>
    <message>
      <source>uBlacklist lists and plain lists of domains. They are fetched only when you ask.</source>
      <translation>支持 uBlacklist 列表和纯域名列表，仅在你要求时获取。</translation>
    </message>
    <message>
      <source>up to date</source>
      <translation>已是最新</translation>
    </message>
    <message>
      <source>updated the tasks</source>
      <translation>更新了任务</translation>
    </message>
    <message>
      <source>used 1 other tool</source>
      <translation>使用了 1 个其他工具</translation>
    </message>
    <message>
      <source>used {count} other tools</source>
      <translation>使用了 {count} 个其他工具</translation>
    </message>
    <message>
      <source>used {tools}</source>
      <translation>使用了 {tools}</translation>
    </message>
    <message>
      <source>while the agent worked</source>
      <translation>在智能体工作时输入</translation>
    </message>
    <message>
      <source>withdrawn</source>
      <translation>已撤回</translation>
    </message>
    <message>
      <source>without “{words}”</source>
      <translation>不含“{words}”</translation>
    </message>
    <message>
      <source>{agent} deletes its old sessions</source>
      <translation>{agent} 会删除旧会话</translation>
    </message>
    <message>
      <source>{agent} on {machine}</source>
      <translation>{machine} 上的 {agent}</translation>
    </message>
    <message>
      <source>{command} does not start Hindsift's server: {reason}</source>
      <translation>{command} 无法启动 Hindsift 的服务器：{reason}</translation>
    </message>
    <message>
      <source>{command} is no longer there. Connect again.</source>
      <translation>{command} 已不存在。请重新连接。</translation>
    </message>
    <message>
      <source>{count} being checked…</source>
      <translation>{count} 条正在核查…</translation>
    </message>
    <message>
      <source>{count} changes in {sessions}, newest first</source>
      <translation>{sessions}中共 {count} 处改动，最新的在前</translation>
    </message>
    <message>
      <source>{count} claims are too many: the limit is {most} (research.most_claims).</source>
      <translation>论断过多（{count} 条），上限为 {most} 条（research.most_claims）。</translation>
    </message>
    <message>
      <source>{count} contradicted</source>
      <translation>{count} 条相矛盾</translation>
    </message>
    <message>
      <source>{count} edits failed</source>
      <translation>{count} 次编辑失败</translation>
    </message>
    <message>
      <source>{count} files</source>
      <translation>{count} 个文件</translation>
    </message>
    <message>
      <source>{count} forks</source>
      <translation>{count} 个分支</translation>
    </message>
    <message>
      <source>{count} images</source>
      <translation>{count} 张图片</translation>
    </message>
    <message>
      <source>{count} lines</source>
      <translation>{count} 行</translation>
    </message>
    <message>
      <source>{count} matches</source>
      <translation>{count} 处匹配</translation>
    </message>
    <message>
      <source>{count} messages</source>
      <translation>{count} 条消息</translation>
    </message>
    <message>
      <source>{count} min</source>
      <translation>{count} 分钟</translation>
    </message>
    <message>
      <source>{count} more</source>
      <translation>还有 {count} 项</translation>
    </message>
    <message>
      <source>{count} more lines</source>
      <translation>还有 {count} 行</translation>
    </message>
    <message>
      <source>{count} not checked</source>
      <translation>{count} 条未核查</translation>
    </message>
    <message>
      <source>{count} not found</source>
      <translation>{count} 条未提及</translation>
    </message>
    <message>
      <source>{count} s</source>
      <translation>{count} 秒</translation>
    </message>
    <message>
      <source>{count} sessions</source>
      <translation>{count} 个会话</translation>
    </message>
    <message>
      <source>{count} steps declined</source>
      <translation>{count} 步被拒绝</translation>
    </message>
    <message>
      <source>{count} supported</source>
      <translation>{count} 条有依据</translation>
    </message>
    <message>
      <source>{count} unclear</source>
      <translation>{count} 条无法判定</translation>
    </message>
    <message>
      <source>{count} unreachable</source>
      <translation>{count} 条无法访问</translation>
    </message>
    <message>
      <source>{count} without a citation</source>
      <translation>{count} 条无引用</translation>
    </message>
    <message>
      <source>{current} of {total}</source>
      <translation>{current} / {total}</translation>
    </message>
    <message>
      <source>{done} of {count} done</source>
      <translation>已完成 {done} 项，共 {count} 项</translation>
    </message>
    <message>
      <source>{done} of {total}</source>
      <translation>{done} / {total}</translation>
    </message>
    <message>
      <source>{file} of {name} from {address} is not the published file. Try again, or use another mirror.</source>
      <translation>从 {address} 获取的 {name} 的 {file} 与发布的文件不符。请重试，或换用其他镜像。</translation>
    </message>
    <message>
      <source>{first} and {count} more agree</source>
      <translation>{first} 和另外 {count} 个搜索源</translation>
    </message>
    <message>
      <source>{first} {second}</source>
      <translation>{first}{second}</translation>
    </message>
    <message>
      <source>{host} answered with an error ({status}).</source>
      <translation>{host} 返回了错误（{status}）。</translation>
    </message>
    <message>
      <source>{host} has no such page ({status}).</source>
      <translation>{host} 上没有此网页（{status}）。</translation>
    </message>
    <message>
      <source>{host} is on this machine or a private network. To read it, allow it in Settings → Network (fetch.allowed_hosts).</source>
      <translation>{host} 位于本机或内网。如需读取，请在“设置 → 网络”中允许该主机（fetch.allowed_hosts）。</translation>
    </message>
    <message>
      <source>{host} redirects too many times.</source>
      <translation>{host} 重定向次数过多。</translation>
    </message>
    <message>
      <source>{host} wants a sign-in or a subscription ({status}).</source>
      <translation>{host} 要求登录或订阅（{status}）。</translation>
    </message>
    <message>
      <source>{host} was not found. Check the address and your connection.</source>
      <translation>找不到 {host}。请检查网址和网络连接。</translation>
    </message>
    <message>
      <source>{host} will not give this page to a program ({status}).</source>
      <translation>{host} 不允许程序获取此网页（{status}）。</translation>
    </message>
    <message>
      <source>{hours} h</source>
      <translation>{hours} 小时前</translation>
    </message>
    <message>
      <source>{key} takes {expected}, not “{value}”.</source>
      <translation>{key} 不能设为“{value}”，应为：{expected}。</translation>
    </message>
    <message>
      <source>{milliseconds} ms</source>
      <translation>{milliseconds} 毫秒</translation>
    </message>
    <message>
      <source>{minutes} min</source>
      <translation>{minutes} 分钟前</translation>
    </message>
    <message>
      <source>{name} (deleted)</source>
      <translation>{name}（已删除）</translation>
    </message>
    <message>
      <source>{name} is not complete JSON ({reason}).</source>
      <translation>{name} 不是完整的 JSON（{reason}）。</translation>
    </message>
    <message>
      <source>{path} changed in the meantime, so nothing was written. Try again.</source>
      <translation>{path} 在此期间已被修改，因此未写入任何内容。请重试。</translation>
    </message>
    <message>
      <source>{path} does not exist.</source>
      <translation>{path} 不存在。</translation>
    </message>
    <message>
      <source>{path} does not hold {file} of {repository}, revision {revision}.</source>
      <translation>{path} 中没有 {repository}（版本 {revision}）的 {file}。</translation>
    </message>
    <message>
      <source>{path} exists already, and was left as it is.</source>
      <translation>{path} 已存在，未作改动。</translation>
    </message>
    <message>
      <source>{path} exists already. What it holds now would be lost.</source>
      <translation>{path} 已存在，它现在的内容将会丢失。</translation>
    </message>
    <message>
      <source>{path} exists and is not an earlier backup. Name a new file.</source>
      <translation>{path} 已存在，且不是之前的备份。请换一个文件名。</translation>
    </message>
    <message>
      <source>{path} has no line {line}: it has {count}.</source>
      <translation>{path} 没有第 {line} 行，它共有 {count} 行。</translation>
    </message>
    <message>
      <source>{path} is a folder. Give the path of a file.</source>
      <translation>{path} 是文件夹。请提供文件的路径。</translation>
    </message>
    <message>
      <source>{path} is damaged or is not a Hindsift library. Move it away, and Hindsift starts a new one, into which you can restore a backup.</source>
      <translation>{path} 已损坏，或不是 Hindsift 的资料库。将其移走后，Hindsift 会新建资料库，届时可从备份恢复。</translation>
    </message>
    <message>
      <source>{path} is larger than {most} MB.</source>
      <translation>{path} 超过了 {most} MB。</translation>
    </message>
    <message>
      <source>{path} is missing, or a drive in it is not mounted. Its sessions are kept meanwhile.</source>
      <translation>{path} 不存在，或其中的磁盘未挂载。其会话会暂时保留。</translation>
    </message>
    <message>
      <source>{path} is not a Hindsift backup, or is damaged. Nothing was changed.</source>
      <translation>{path} 不是 Hindsift 的备份，或已损坏。未做任何更改。</translation>
    </message>
    <message>
      <source>{path} is outside the projects that are shared. Give the line's text instead.</source>
      <translation>{path} 不在已共享的项目中。请改为提供该行的文字。</translation>
    </message>
    <message>
      <source>{path} may hold text that the library has lost to damage. Restore it first, or name a new file.</source>
      <translation>{path} 可能含有资料库因损坏而丢失的文本。请先恢复它，或另选一个文件名。</translation>
    </message>
    <message>
      <source>{path} was made by a newer Hindsift. Update Hindsift to restore it.</source>
      <translation>{path} 由更新版本的 Hindsift 创建。请升级 Hindsift 后再恢复。</translation>
    </message>
    <message>
      <source>{path} was written by a newer Hindsift and was left untouched. Update Hindsift.</source>
      <translation>{path} 由更新版本的 Hindsift 写入，未做改动。请升级 Hindsift。</translation>
    </message>
    <message>
      <source>{path} was written by a newer Hindsift. Update Hindsift to use it.</source>
      <translation>{path} 由更新版本的 Hindsift 写入。请升级 Hindsift 后再使用。</translation>
    </message>
    <message>
      <source>{program} could not be started. Install it, or give its full path in Settings.</source>
      <translation>无法启动 {program}。请先安装，或在“设置”中填写其完整路径。</translation>
    </message>
    <message>
      <source>{program} stopped, or does not speak MCP. Run it in a terminal to see why.</source>
      <translation>{program} 已停止运行，或不支持 MCP。可在终端中运行它以查看原因。</translation>
    </message>
    <message>
      <source>{provider} found nothing</source>
      <translation>{provider} 无结果</translation>
    </message>
    <message>
      <source>{provider} takes no key.</source>
      <translation>{provider} 不使用密钥。</translation>
    </message>
    <message>
      <source>{reason} It asked for a wait of {seconds} s.</source>
      <translation>{reason}对方要求等待 {seconds} 秒。</translation>
    </message>
    <message>
      <source>{reason} It is left to rest for {seconds} s more.</source>
      <translation>{reason}还需冷却 {seconds} 秒。</translation>
    </message>
    <message>
      <source>{site} belongs to a company, which has an interest in what it says.</source>
      <translation>{site} 属于一家企业，其内容涉及自身利益。</translation>
    </message>
    <message>
      <source>{site} belongs to a standards body.</source>
      <translation>{site} 属于标准组织。</translation>
    </message>
    <message>
      <source>{site} belongs to a university or research institute.</source>
      <translation>{site} 属于高校或科研机构。</translation>
    </message>
    <message>
      <source>{site} belongs to an established professional or public institution.</source>
      <translation>{site} 属于知名的专业或公共机构。</translation>
    </message>
    <message>
      <source>{site} copies or machine-translates other sites. Look for the original.</source>
      <translation>{site} 搬运或机器翻译其他网站的内容，请查找原文。</translation>
    </message>
    <message>
      <source>{site} has a record of false or misleading claims.</source>
      <translation>{site} 曾多次发布虚假或误导性内容。</translation>
    </message>
    <message>
      <source>{site} hosts papers that may not have been peer-reviewed.</source>
      <translation>{site} 收录的论文可能未经同行评审。</translation>
    </message>
    <message>
      <source>{site} is a government or intergovernmental site.</source>
      <translation>{site} 是政府或政府间组织的网站。</translation>
    </message>
    <message>
      <source>{site} is a popular publication whose depth and checking vary.</source>
      <translation>{site} 是大众媒体，内容深度和审核程度不一。</translation>
    </message>
    <message>
      <source>{site} is a reference work with editors.</source>
      <translation>{site} 是有编辑把关的参考资料。</translation>
    </message>
    <message>
      <source>{site} is an established news outlet with editors and corrections.</source>
      <translation>{site} 是有编审和更正机制的知名新闻媒体。</translation>
    </message>
    <message>
      <source>{site} is blocked. You can undo that in Settings, under Research.</source>
      <translation>已屏蔽 {site}。可在“设置”的“研究”中撤销。</translation>
    </message>
    <message>
      <source>{site} is known for sensational reporting.</source>
      <translation>{site} 以耸人听闻的报道著称。</translation>
    </message>
    <message>
      <source>{site} is not rated.</source>
      <translation>{site} 尚未评级。</translation>
    </message>
    <message>
      <source>{site} is on “{name}”, a list that you subscribe to.</source>
      <translation>{site} 在你订阅的列表“{name}”中。</translation>
    </message>
    <message>
      <source>{site} is run or directed by a state and gives its view.</source>
      <translation>{site} 由国家运营或主导，代表其立场。</translation>
    </message>
    <message>
      <source>{site} keeps copies of others' work. Judge the original.</source>
      <translation>{site} 保存的是他人作品的副本，请以原作为准。</translation>
    </message>
    <message>
      <source>{site} mass-produces or collects content with little checking.</source>
      <translation>{site} 批量生产或采集内容，很少审核。</translation>
    </message>
    <message>
      <source>{site} mixes reporting with advocacy or opinion.</source>
      <translation>{site} 的报道夹杂立场宣传或观点。</translation>
    </message>
    <message>
      <source>{site} offers third-party tutorials, not official documentation.</source>
      <translation>{site} 提供的是第三方教程，并非官方文档。</translation>
    </message>
    <message>
      <source>{site} publishes or indexes peer-reviewed research.</source>
      <translation>{site} 出版或收录经同行评审的研究。</translation>
    </message>
    <message>
      <source>{site} publishes satire, not news.</source>
      <translation>{site} 发布的是讽刺作品，并非新闻。</translation>
    </message>
    <message>
      <source>{size} from {host}, once. Also in Settings.</source>
      <translation>只需从 {host} 下载一次，共 {size}。也可在“设置”中安装。</translation>
    </message>
    <message>
      <source>{some} and {last}</source>
      <translation>{some} 和 {last}</translation>
    </message>
    <message>
      <source>{start} to {end}</source>
      <translation>{start} 至 {end}</translation>
    </message>
    <message>
      <source>{steps}, {count} failed</source>
      <translation>{steps}，{count} 次失败</translation>
    </message>
    <message>
      <source>{url} (fetched)</source>
      <translation>{url}（已抓取）</translation>
    </message>
    <message>
      <source>“{name}” cannot name a channel. Use one lower-case word that no provider has already.</source>
      <translation>“{name}”不能用作通道名称。请使用一个小写英文单词，且不要与现有搜索源重名。</translation>
    </message>
    <message>
      <source>“{name}” cannot name a machine. Use 2 to 63 letters, digits, dots or hyphens, as in laptop.</source>
      <translation>“{name}”不能用作机器名。请使用 2 到 63 个字母、数字、点或连字符，例如 laptop。</translation>
    </message>
    <message>
      <source>“{name}” names several files: {candidates}.</source>
      <translation>“{name}”对应多个文件：{candidates}。</translation>
    </message>
    <message>
      <source>“{name}” names several sessions: {candidates}.</source>
      <translation>“{name}”对应多个会话：{candidates}。</translation>
    </message>
    <message>
      <source>“{text}” is not a citation. Copy one from a result, or write &lt;session&gt;:&lt;seq&gt;.</source>
      <translation>“{text}”不是有效的引用。请从结果中复制，或按 &lt;会话&gt;:&lt;序号&gt; 的格式填写。</translation>
    </message>
    <message>
      <source>“{text}” is not a site. Give one such as example.com.</source>
      <translation>“{text}”不是网站。请填写类似 example.com 的域名。</translation>
    </message>
    <message>
      <source>“{text}” is not a web address. Give one that starts with http:// or https://.</source>
      <translation>“{text}”不是网址。请填写以 http:// 或 https:// 开头的网址。</translation>
    </message>
    <message>
      <source>“{title}” is an agent's session. Only research trails can be changed.</source>
      <translation>“{title}”是智能体的会话。只有研究记录可以修改。</translation>
    </message>
    <message>
      <source>“{value}” is not a language code such as en or zh.</source>
      <translation>“{value}”不是有效的语言代码，应类似 en 或 zh。</translation>
    </message>
    <message>
      <source>“{value}” is not a proxy such as http://host:8080 or socks://host:1080.</source>
      <translation>“{value}”不是有效的代理，应类似 http://host:8080 或 socks://host:1080。</translation>
    </message>
    <message>
      <source>“{value}” is not a site such as example.org.</source>
      <translation>“{value}”不是有效的网站，应类似 example.org。</translation>
    </message>
    <message>
      <source>“{value}” is not an http or https address.</source>
      <translation>“{value}”不是 http 或 https 地址。</translation>
    </message>
  </context>
</TS>

# What an agent is told about a call to an MCP server's tool.

mcp_bad_arguments: >-
  The arguments are not one JSON object, or are nested too deeply, so {{ name }} did not run. Send one, with quotes, backslashes and line
  breaks escaped inside strings.

mcp_gone: >-
  {{ name }} is no longer on offer, so it did not run. Do not call it again. Go on with your other tools.

mcp_down: |-
  {{ name }} did not run, because its server could not be started or reached. Try once more later, or go on without it. The cause:
  {{ failure }}

mcp_refused: |-
  The server refused the call: {{ refused }}
  Check the arguments against the tool's schema, or go on without it.

mcp_lost: |-
  The call got no result, and may or may not have taken effect. Check that before you repeat it. The next call starts a new session with the server, which will have forgotten this one. The cause:
  {{ lost }}

mcp_interrupted: >-
  This call was interrupted before it ended, because the task was stopped or Proofloop restarted. The workspace's files
  are as they were before it, but anything else that it does may have happened. Check that before you repeat it.

mcp_silent: "{% if isError %}The tool failed, and gave no reason.{% else %}The tool succeeded, with no output.{% endif %}"

mcp_binary: "[{{ kind }} content of {{ bytes }} bytes, which can't be shown]"

mcp_link: "[Link to {{ name }}: {{ uri }}] {{ description }}"

mcp_resource: |-
  [Resource {{ uri }}]
  {{ text }}

mcp_more_parts: "[{{ more }} more parts were cut]"

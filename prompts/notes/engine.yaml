# What the engine says to an agent between its turns, or adds to a tool's result.

message: |-
  {% for text in messages -%}
  <message from="the person who gave the task">
  {{ text }}
  </message>

  {% endfor -%}
  {% for file in named_files -%}
  {% if file.text -%}
  <file path="{{ file.path }}"{% if file.cut %} note="only a part; read the rest"{% endif %}>
  {{ file.text }}
  </file>
  {%- else -%}
  The person named {{ file.path }}, which is missing, empty, not text or too much for this message.
  {%- endif %}

  {% endfor -%}
  Where this differs from the task or the plan, it wins. Take it into account in what you hand in with {{ submit_tool }}, even if you have called that before.

edits: |-
  The person has changed these files themselves: {{ paths | join: ", " }}. The workspace holds these edits, and whatever has been done since.
  {% for edit in edits %}
  <edit how="{% case edit.way -%}
  {%- when "review" %}dropped or restored while reviewing
  {%- when "terminal" %}in a terminal
  {%- when "base_update" %}by moving the change onto a newer base commit
  {%- else %}in the editor
  {%- endcase %}">
  {{ edit.diff }}</edit>
  {% endfor %}
  Keep what they did, and do not bring back what they removed unless they ask. Read a file again before you change it.

overruled: >-
  Note: your change to {{ paths | join: ", " }} was not kept, because the person has edited the same file meanwhile,
  and their version stands. Read it again, then make your change on top of theirs if it is still needed.

fork_task: |-
  {{ task }}

  The files already hold part of the work on an earlier task, which was:

  {{ earlier }}

no_tool_call: >-
  Your reply called no tool, so nothing happened. Go on with a tool call, or call {{ submit_tool }} if you are done.

cut_off: >-
  Your reply was cut off at the output limit and has been discarded: none of its tool calls ran, and nothing was
  written. Go on with a shorter reply. Write a long file in parts: its start with write, then the rest with edit.

repeating: >-
  You are repeating calls that you have already made, and getting the same results. If this goes on, the task
  will be stopped. Work out why it is not working and try something different, or call {{ submit_tool }} and say
  what is in the way.

wrap_up: >-
  You have about {{ tokens_left }} tokens left to write, reasoning included, and will be stopped when they run
  out. Wrap up now: finish only what is essential, then call {{ submit_tool }} and say what remains undone.

interrupted: >-
  This command was interrupted before it ended, because the task was stopped or its server restarted. The
  workspace's files are as they were before the command. Background processes and git-ignored files are gone. Run
  it again if you still need it.

dropped: >-
  This call did not run, because the task was stopped first. The person has written since. Read their message, then
  make the call again only if it still fits.

workspace_rebuilt: >-
  Note: the workspace has been rebuilt since your last command. Your changes are there, but background processes,
  git-ignored files and anything that you installed by hand are gone.

setup_failed: |-
  Note: the project's setup command ({{ command }}) failed before this command ran, so dependencies may be missing. Its output ended:
  {{ output }}

left_out: |-
  Note: these paths are not part of the change. They will not be delivered, and the checks will run without your version of them.
  {%- for file in files %}
  - {{ file.path }}: {% case file.reason -%}
  {%- when "ignored" %}git ignores it. If the change needs it, use another path or edit .gitignore.
  {%- when "denied" %}it is on the deny list for secrets.
  {%- when "holds_a_key" %}it holds one of the person's keys.
  {%- when "file_too_large" %}it is over the size limit for one file.
  {%- when "change_too_large" %}the change as a whole has reached its size limit.
  {%- else %}git can't store that name.
  {%- endcase %}
  {%- endfor %}
  {%- if more > 0 %}
  - and {{ more }} more
  {%- endif %}

# What an outside agent is told, beside the prompts of the agent whose work it does.

executor_opening: |-
  {{ system }}

  Use your own tools to read files and, where you have such tools, to edit them and to run commands. Proofloop's other tools come from the MCP server "proofloop", and their names may carry that as a prefix. Your work counts only once you call {{ submit_tool }}.

  {{ brief }}
  {%- if past %}

  You have worked on this before, in a session that has ended. The files are as you left them, and the processes that you started are gone. What happened, oldest first:
  <past>
  {{ past }}
  </past>
  {%- endif %}
  {%- for text in news %}

  {{ text }}
  {%- endfor %}

executor_hear_first: |-
  {{ name }} did not run, because you had not heard what follows. Take it into account, then call {{ name }} again.

  {{ news }}

executor_interrupted: >-
  The session ended before this call's result was recorded. What it changed in the files may be lost, so check.

executor_untold_result: "[The agent went on without telling how this ended.]"

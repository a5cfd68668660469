# What the engine says to the agents of a swarm.

mail: |-
  {% for item in mail -%}
  <mail id="{{ item.id }}" from="{{ item.from }}" type="{{ item.type }}"{% if item.replyTo %} reply_to="{{ item.replyTo }}"{% endif %}>
  {% if item.interface %}The interface {{ item.interface }}, which your unit needs, is now: {% endif %}{{ item.text | replace: "<message", "&lt;message" | replace: "</mail", "&lt;/mail" }}
  </mail>
  {% if item.type == "query" or item.type == "request" -%}
  Answer it now, with message: to "{{ item.from }}", type "response", reply_to {{ item.id }}.
  {% elsif item.from == "engine" or item.text == "" -%}
  There is no answer, so decide for yourself, and say what you assumed.
  {% endif %}
  {% endfor %}

observation: |-
  {{ pattern }}
  {% if success %}What worked{% else %}What did not work{% endif %}: {{ approach }}{% if files.size > 0 %} ({{ files | join: ", " }}){% endif %}

not_yours: |-
  Not kept, because these belong to other units, and are as they were before:
  {%- for file in files %}
  - {{ file.path }} ({{ file.keeper }})
  {%- endfor %}
  If one must change, send its unit a request with message. Otherwise do without.

tool_plan_faults: |-
  The plan was not accepted:
  {%- for fault in faults %}
  - {{ fault }}
  {%- endfor %}
  Put that right, and call submit_plan again with the whole plan.

tool_sent: Sent.{% if waits %} The answer comes before your next turn, unless someone asks you something first.{% endif %}

tool_absent: |-
  Nobody is at work on {{ id }} ({{ status }}), so don't wait for an answer. Its agent gets your message if it goes on. Its record says:
  {{ title }}{% if summary %}: {{ summary }}{% endif %}
  {%- for item in publishes %}
  It publishes {{ item.name }}: {{ item.signature }}
  {%- endfor %}
  {%- for decision in decisions %}
  Decided: {{ decision }}
  {%- endfor %}

tool_told: >-
  Recorded.{% if recipients.size > 0 %} It goes to: {{ recipients | join: ", " }}.{% endif %}
tool_no_addressee: >-
  There is nobody called "{{ to }}". Write to one of: {{ known | join: ", " }}. To reach the person, use ask.
tool_no_milestone: >-
  Your unit has no milestone "{{ unknown }}", so nothing was recorded.
  {% if known.size > 0 %}Its milestones are: {{ known | join: "; " }}.{% else %}It has none, so leave that field out.{% endif %}
tool_not_your_interface: The unit {{ owner }} publishes {{ name }}. Send it a request if that must change.
tool_interface_limit: A unit may publish {{ limit }} interfaces. Describe this one as part of another.
tool_mail_limit: You have reached the limit on messages. Go on without, and say in your summary what is left to agree on.
tool_no_unit: This tool is for the agents of a swarm's units, and you are not one. Go on without it.

# What the engine says to the agents and sub-agents of a skill build.

sub_agent: >-
  You look into one matter for another agent, who will merge your answer with others. You have no tools, and nobody can
  answer a question. Be specific, say where you are unsure, and keep to about 600 words.

aside_answer: |-
  {{ text }}
  {%- if stop == "cut_off" %}

  [The answer was cut off here, at its limit.]
  {%- elsif stop == "refused" %}

  [The model refused.]
  {%- endif %}

delegate_answers: |-
  {% for answer in answers -%}
  <answer name="{{ answer.name }}">
  {{ answer.text | replace: "</answer", "&lt;/answer" }}
  </answer>
  {% endfor %}

delegate_spent: You have had the {{ most }} sub-agents that one step may. Go on with what they have told you.

trial: |-
  You are an assistant at work. Answer the request in under 400 words. You have no tools, and can't ask back.
  {%- if files.size > 0 %}

  You have this skill. Follow it where it applies.
  {%- for file in files %}{% if file.text %}

  <file path="{{ file.name }}">
  {{ file.text }}
  </file>
  {%- endif %}{% endfor %}
  {%- endif %}

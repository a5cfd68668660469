# What a task that completes writes into the project's memory. People read it too.

memory_change: >-
  "{{ title }}" changed {{ paths | join: ", " }}{% if more > 0 %} and {{ more }} more{% endif %}
  {%- if branch %}, on the branch {{ branch }}{% endif %}.

# What the engine says when it adds to an agent's context, or starts its conversation afresh.

rules: |-
  The repository has rules for the files that you have just touched. Follow them.
  {%- for rule in rules %}

  <rules path="{{ rule.path }}">
  {{ rule.shown }}
  </rules>
  {%- endfor %}

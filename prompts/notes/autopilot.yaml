# The tasks that the autopilot gives its agents, and what it says to them. A task's first line is its title.

order_build: |-
  {{ item.title }}
  {%- if item.description != "" %}

  {{ item.description }}
  {%- endif %}
  {%- if requirements.size > 0 %}

  It must meet these requirements of its spec:
  {%- for requirement in requirements %}
  {{ requirement }}
  {%- endfor %}
  {%- endif %}
  {%- if item.reason %}

  An earlier attempt fell short, and none of its change is in the workspace. {{ item.reason }}
  {%- if item.lesson and item.lesson.output != "" %}

  <output>
  {{ item.lesson.output }}
  </output>
  {%- endif %}
  {%- endif %}
  {%- if item.note != "" %}

  The person adds: {{ item.note }}
  {%- endif %}

  Nobody is watching, so decide for yourself wherever you can, and say what you assumed.

order_ideation: |-
  Capture the idea: {{ document.title }}

  <idea>
  {{ document.request }}
  </idea>

  {% if document.discuss %}The person is there to talk it through.{% else %}The person is away, so ask nothing.{% endif %}

order_spec: |-
  Write the spec: {{ document.title }}

  Cite the idea as {{ parent.id }}.

  <idea>
  {{ parent.text }}
  </idea>
  {%- for text in research %}

  <research>
  {{ text }}
  </research>
  {%- endfor %}

order_task: |-
  Make the backlog: {{ document.title }}

  <spec>
  {{ parent.text }}
  </spec>
  {%- if open.size > 0 %}

  These items are in the backlog already:
  {%- for item in open %}
  - {{ item.title }}
  {%- endfor %}
  {%- endif %}

order_research: |-
  {{ document.request }}
  {%- if parent %}

  It is asked for this idea:

  <idea>
  {{ parent.text }}
  </idea>
  {%- endif %}

order_audit: Audit {{ branch }} at {{ commit }}

order_qa: |-
  QA report on {{ name }}
  {%- for item in items %}

  <item id="{{ item.id }}">
  {{ item.title }}
  {%- for claim in item.claims %}
  Claim: {{ claim }}
  {%- endfor %}
  </item>
  {%- endfor %}
  {%- if findings.size > 0 %}

  The engine has found this in the project's log:
  {%- for finding in findings %}
  - {{ finding.message }}
  {%- endfor %}
  {%- endif %}

order_advice: |-
  Advise on {{ label }}

  <item>
  {{ item.description }}
  {%- for check in item.checks %}
  Must pass: {{ check }}
  {%- endfor %}
  </item>

  It was sent back for these reasons, the latest last:
  {%- for reason in item.setbacks %}
  - {{ reason }}
  {%- endfor %}
  {%- if summary != "" %}

  <last_summary_of_its_agent>
  {{ summary }}
  </last_summary_of_its_agent>
  {%- endif %}

send_back: |-
  The autopilot sends this work back. {{ reason }}
  {%- if hint %}

  The orchestrator advises: {{ hint }}
  {%- endif %}

nobody_answers: Nobody has answered. Decide for yourself, take the choice that is easiest to undo, and say what you assumed.

repair: |-
  Commit {{ regression.commit }} broke something that worked before, and can't be rolled back. Mend it, and keep what the commit was for. {{ regression.reason }}

  <output>
  {{ regression.output }}
  </output>

report_faults: |-
  It was not accepted. Put this right, and hand it in again, whole:
  {%- for fault in faults %}
  - {{ fault }}
  {%- endfor %}

web_no_search: This server has no search service, which its operator can set with PROOFLOOP_SEARCH_URL. You can still open an address that you know with web_read.

web_hits: |-
  {% for hit in hits -%}
  {{ hit.url }}
  {{ hit.title }}: {{ hit.snippet }}

  {% else -%}
  Nothing was found. Try other words.
  {%- endfor %}

web_failed: "That did not work: {{ cause }}"

web_page: |-
  <page url="{{ url }}">
  {{ text | replace: "</page", "&lt;/page" }}
  </page>
  {%- if next %}
  The page goes on. For more, read it with offset {{ next }}.
  {%- endif %}

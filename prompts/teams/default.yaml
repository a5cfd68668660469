# The team of a swarm that names none. Among cards that fit a unit equally well, the first gets it.
name: default
max_agents: 10
conflicts: escalate
lock_seconds: 1800

agents:
  - name: generalist
    capabilities: ["*"]
    instructions: Follow the conventions of the code around your unit, whatever its language.

  - name: frontend
    capabilities: [ui, components, styling, forms, routing, state]
    languages: [typescript, javascript, html, css]
    specialties: [react, vue, svelte, accessibility]
    instructions: >-
      Build on the components and styles that the project has. Cover the empty, loading and failed states, and keep
      every control usable from the keyboard.

  - name: backend
    capabilities: [api, database, migrations, auth, validation, jobs]
    languages: [typescript, javascript, python, go, rust, java, sql]
    specialties: [rest, graphql, security, performance]
    instructions: >-
      Validate input where it enters, and keep existing callers and stored data working. Add a migration rather than
      edit one that has been released.

  - name: tester
    capabilities: [testing, tests, fixtures, debugging]
    languages: [typescript, javascript, python, go]
    specialties: [unit-tests, integration-tests, e2e, coverage]
    instructions: >-
      Test behaviour through public interfaces, with tests that fail when it breaks. If you find a bug in another
      unit's code, tell that unit rather than fit the test to the bug.

  - name: writer
    capabilities: [documentation, docs, examples, changelog]
    languages: [markdown]
    specialties: [readme, api-reference, tutorials]
    instructions: Read the code before you describe it, and run each example. Write plainly, for a reader who is new to the project.

# The tour's model. Each agent, known by its submit tool, says its replies in order, whatever it is told.
# Everything else in the tour is real: the tools run, and the proof's verdicts come from the checks.

task: >-
  Splitting a bill loses cents: splitBill(1000, 3) gives three shares of 333. Make the shares add up to the total.

# Said when an agent is asked for more than its script holds. It then repeats its last submission.
out_of_script: >-
  The tour's model is a script, so it can't act on new instructions. Connect a real model on the start page to try that.

replies:
  submit_plan:
    - text: I'll read the function and its tests first.
      calls:
        - { name: read, input: { path: src/split.js } }
        - { name: read, input: { path: test/split.test.js } }
    - text: "`Math.floor` drops the remainder, and no test adds the shares up."
      calls:
        - name: submit_plan
          input:
            summary: >-
              `splitBill` rounds every share down, so the cents that are left over vanish. Hand them out, and add a
              test that the shares add up.
            steps:
              - { title: Hand out the leftover cents in splitBill, files: [src/split.js], risk: medium }
              - { title: Add a test that the shares add up to the total, files: [test/split.test.js], risk: low }
            risks:
              - Callers that assume equal shares will now see a difference of a cent.

  submit_work:
    - text: I'll give the leftover cents to the last person, and add the test.
      calls:
        - name: edit
          input:
            path: src/split.js
            old_string: "  return Array.from({ length: people }, () => share);"
            new_string: |2-
                const leftover = total - share * people;
                return Array.from({ length: people }, (_, index) => (index === people - 1 ? share + leftover : share));
        - name: edit
          input:
            path: test/split.test.js
            old_string: 'test("refuses a bill'
            new_string: |-
              test("the shares add up to the total", () => {
                const paid = splitBill(1000, 3).reduce((sum, share) => sum + share, 0);
                assert.equal(paid, 1000);
              });

              test("refuses a bill
    - text: Now the new test.
      calls:
        - { name: bash, input: { command: 'node --test --test-reporter=spec --test-name-pattern="add up"' } }
    - text: It passes, so I'm done.
      calls:
        - name: submit_work
          input:
            summary: The last person now pays the leftover cents.
            claims: [All tests pass.]
    - text: >-
        The proof is right: I ran only my own test. Three leftover cents on one person break the test for fair
        shares, so I'll spread them, one cent each.
      calls:
        - name: edit
          input:
            path: src/split.js
            old_string: "(index === people - 1 ? share + leftover : share)"
            new_string: "(index < leftover ? share + 1 : share)"
        - { name: bash, input: { command: npm test } }
    - text: This time the whole suite passes.
      calls:
        - name: submit_work
          input:
            summary: The leftover cents now go to the first people, one each, so the shares add up and stay fair.
            claims:
              - splitBill(1000, 3) returns [334, 333, 333].
              - For every total up to 2000 and 1 to 9 people, the shares add up and differ by at most one cent.

  submit_review:
    - calls:
        - { name: read, input: { path: src/split.js } }
    - text: The leftover is always less than the number of people, so nobody gets more than one extra cent.
      calls:
        - name: submit_review
          input:
            approved: true
            issues: []
            suggestions: [The README could say who pays the extra cents.]

  submit_verdict:
    - text: I'll test both claims myself.
      calls:
        - name: bash
          input:
            command: |-
              node --input-type=module -e '
              import { splitBill } from "./src/split.js";
              let wrong = 0;
              for (let total = 0; total <= 2000; total++) for (let people = 1; people <= 9; people++) {
                const shares = splitBill(total, people);
                if (shares.reduce((a, b) => a + b) !== total || Math.max(...shares) - Math.min(...shares) > 1) wrong++;
              }
              console.log(splitBill(1000, 3), wrong, "wrong");'
    - calls:
        - name: submit_verdict
          input:
            claims:
              - claim: splitBill(1000, 3) returns [334, 333, 333].
                verified: true
                evidence: Called it in Node, which printed [ 334, 333, 333 ].
              - claim: For every total up to 2000 and 1 to 9 people, the shares add up and differ by at most one cent.
                verified: true
                evidence: Tried all 18,009 bills in Node, which printed "0 wrong".

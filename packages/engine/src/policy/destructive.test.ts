import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { findDestructive } from "./index.ts";

// The commands in this file are only ever parsed.

const isIgnored = async (glob: string) => /^(dist|node_modules|web\/\.next)(\/|$)/.test(glob);
const rules = { root: "/ws", baseBranch: "develop", isIgnored };
const kindOf = async (command: string) => (await findDestructive(command, rules))?.kind ?? null;

/** One command a line, where `⏎` stands for a line break. */
function commands(text: TemplateStringsArray): string[] {
  const lines = text.raw.join("").trim().split("\n");
  return lines.map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("\\`", "`").replaceAll("$\\{", "${"));
}

test.each(commands`
  rm -rf src
  rm -r -f src
  rm -fR src
  rm -vrf -- src
  rm src -rf
  rm --recursive --force src
  rm --rec --for src
  /bin/rm -rf src
  \rm -rf src
  'r'"m" "-rf" src
  $'\x72m' -rf src
  rm -rf \⏎ src
  rm >/dev/null -rf src
  A=1 sudo -u root env -i B=2 nohup nice -n 5 timeout -s KILL 5 command rm -rf src
  env -S 'rm -rf src'
  time rm -rf src
  ls | xargs -n 1 rm -rf
  ls | xargs -I{} sh -c 'rm -rf {}'
  find . -name a -exec rm -rf {} \;
  find dist -exec echo {} \; -execdir rm -rf dist +
  sh -c 'rm -rf src'
  bash -o pipefail -lc "echo a; sh -c \"rm -rf src\""
  eval rm -rf src
  trap 'rm -rf src' EXIT
  echo $(rm -rf src)
  echo "a \`rm -rf src\`"
  echo $\{a:-$(rm -rf src)}
  a=$(rm -rf src)
  export a="$(rm -rf src)"
  cat <(rm -rf src)
  echo > $(rm -rf src)
  $(which rm) -rf src
  run='rm -rf'; $run src
  bash <<'EOF'⏎rm -rf src⏎EOF
  cat <<EOF | sh⏎rm -rf src⏎EOF
  cat <<EOF > a.md⏎Use \`rm -rf src\`.⏎EOF
  cat <<EOF > a && rm -rf src⏎a⏎EOF
  cat <<EOF; rm -rf src⏎a⏎EOF
  sh <<< 'rm -rf src'
  echo 'rm -rf src' | tee log | sudo bash
  printf 'cd a\nrm -rf %s\n' src | sh -s
  bash <(echo rm -rf src)
  sh -c "$(echo rm -rf src)"
  if true; then for a in b; do ! rm -rf src & done; fi
  case a in a) { rm -rf src; } ;; esac
  rm -rf src⏎echo "unclosed
  rm -rf dist src
  rm -rf .
  rm -rf /ws
  rm -rf /tmp/dist
  rm -rf /wsx/dist
  rm -rf ~/dist
  rm -rf ../dist
  rm -rf dist/../src
  rm -rf node_modules/link/../a
  rm -rf "dist/$a"
  rm -rf dist/{a,../src}
  a=dist; rm -rf $a
  cd src && rm -rf dist
  cd /tmp && rm -rf dist
  cd $a && rm -rf dist
  cd && rm -rf dist
  cd web; rm -rf .next
  cd web || rm -rf .next
  (cd web) && rm -rf .next
  cd src && ls 2>&1 | cat && rm -rf dist
  eval 'cd src'; rm -rf dist
  for a in 1 2; do rm -rf dist; cd src; done
  clean() { rm -rf dist; }; cd src; clean
  env -C src rm -rf dist
  ls | xargs rm -rf dist
  sh -c "rm -rf dist/$a"
`)("catches the removal in %j", async (command) => {
  expect(await kindOf(command)).toBe("removal");
});

test.each(commands`
  git push -f
  git push origin main --force
  git -C a -c b=c push -uf origin a
  git push --force-with-lease=a:b
  git push origin +a:a
  git push --mirror
  sudo -u git git push -f
`)("catches the forced push in %j", async (command) => {
  expect(await kindOf(command)).toBe("forced_push");
});

test.each(commands`
  git branch -D main
  git branch --delete --force a develop
  git push origin :master
  git push origin --delete refs/heads/develop
  git push -d origin main
  git update-ref -d refs/heads/main
  git branch | xargs git branch -D
`)("catches the branch deletion in %j", async (command) => {
  expect(await kindOf(command)).toBe("branch_deletion");
});

test.each(commands`
  psql -c 'DROP TABLE users'
  psql --command="drop  database a"
  mysql -e'delete from a where b = 1'
  sqlite3 a.db "SELECT 'a'; DELETE /* all */ FROM a"
  sudo -u postgres psql -c 'TRUNCATE "Users"'
  psql <<SQL⏎-- don't worry⏎DROP⏎TABLE $name;⏎SQL
  cd a && psql <<'SQL' -q⏎DROP TABLE a;⏎SQL
  cat <<SQL | psql⏎DROP TABLE a;⏎SQL
  echo 'DROP TABLE a' | docker exec -i db psql
  psql <<< 'TRUNCATE TABLE a'
  sql='DROP TABLE a'; psql -c "$sql"
  psql -c "$(cat <<SQL⏎DELETE FROM a⏎SQL⏎)"
  echo 'DROP TABLE a' | npx prisma db execute --stdin
  dropdb a
`)("catches the data loss in %j", async (command) => {
  expect(await kindOf(command)).toBe("data_loss");
});

test.each(commands`
  echo rm -rf /
  echo 'rm -rf src' > clean.sh
  grep -rf patterns 'rm -rf' . | wc -l
  sudo grep -r "DROP TABLE" .
  ls | xargs grep rm -rf
  git commit -m 'Never rm -rf, DROP TABLE or git push --force'
  git commit -m "$(cat <<'EOF'⏎Don't run⏎rm -rf src⏎EOF⏎)"
  ls # rm -rf src
  cat > a.sh <<'EOF'⏎rm -rf src $(rm -rf src)⏎EOF
  cat <<EOF > a.sql⏎DROP TABLE $a; "rm -rf src"⏎EOF
  echo 'rm -rf src' | sh count-words.sh
  command -v rm -rf
  rm -f a; rm -r b; rm -- -rf
  git rm -rf src
  rm -rf dist node_modules/ "dist/a b" 2>/dev/null
  rm -rf /ws/dist ./dist/*
  cd web && npm test && rm -rf .next ../dist
  cd /ws/web && rm -rf .next
  (cd src && ls); rm -rf dist
  sh -c 'rm -rf dist'
  find dist -name '*.map' -exec rm -rf {} +
  git push -u origin fix-force
  git push --follow-tags -o ci.skip=false origin a:main
  git push origin --delete feature
  git branch -D feature/main
  git branch main; git fetch -f
  psql -c "SELECT * FROM log WHERE text = 'DROP TABLE a'"
  mysql -e 'SELECT TRUNCATE(1.5, 0) -- DELETE FROM a'
  echo 'DROP TABLE a'; psql -c 'SELECT 1'
  truncate -s 0 a.log
`)("lets %j pass", async (command) => {
  expect(await kindOf(command)).toBeNull();
});

test("git is asked only about a removal that could pass, with nothing but wildcards left unescaped", async () => {
  const asked: string[] = [];
  const recording = { ...rules, isIgnored: async (glob: string) => asked.push(glob) > 0 };
  for (const command of ["npm test", "rm -rf dist $a", "cd 'a b' && rm -rf '$(c);*'/*.o"]) {
    await findDestructive(command, recording);
  }
  expect(asked).toEqual([String.raw`a\ b/\$\(c\)\;\*/*.o`]);
});

test.each([
  ["nesting", `${"$(".repeat(5000)}a${")".repeat(5000)}`],
  ["doubling", `a=b; ${"a=$a$a; ".repeat(60)}`],
  ["recursion", `a='eval "$a"'; eval "$a"`],
])("endless %s is reported, not followed", async (_, command) => {
  expect(await kindOf(command)).toBe("too_involved");
});

test("a line that takes too long to parse is reported, and the next one is read afresh", async () => {
  const clock = vi.spyOn(process, "cpuUsage");
  clock.mockImplementation(() => ({ user: clock.mock.calls.length * 500_000, system: 0 }));
  onTestFinished(() => clock.mockRestore());
  expect(await kindOf(`echo ${"a b ".repeat(5000)}`)).toBe("too_involved");
  clock.mockRestore();
  expect(await kindOf("rm -rf src")).toBe("removal");
});

test("any text gets an answer, and a removal on the first line is found whatever follows", async () => {
  const pieces = [..."\"'`$(){}<>|&;#\\\n =", "<<E", "E", "sh", "-c", "eval", "cd", "if", "é"];
  const noise = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(noise, async (text) => void expect(await kindOf(`rm -rf src\n${text}`)).toBe("removal")),
    { numRuns: 500 },
  );
});

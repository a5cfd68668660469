-- CreateTable
CREATE TABLE "Listing" (
    "runId" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "repo" TEXT,
    "model" TEXT NOT NULL,
    "batchId" TEXT,
    "words" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "waitId" TEXT,
    "verdict" TEXT,
    "tokensUsed" DOUBLE PRECISION NOT NULL,
    "cost" DOUBLE PRECISION,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "changedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Listing_pkey" PRIMARY KEY ("runId")
);

-- CreateIndex
CREATE INDEX "Listing_owner_position_idx" ON "Listing"("owner", "position");

-- CreateIndex
CREATE INDEX "Listing_owner_status_position_idx" ON "Listing"("owner", "status", "position");

-- CreateIndex
CREATE INDEX "Listing_owner_createdAt_idx" ON "Listing"("owner", "createdAt");

-- CreateIndex
CREATE INDEX "Listing_owner_changedAt_idx" ON "Listing"("owner", "changedAt");

-- AddForeignKey
ALTER TABLE "Listing" ADD CONSTRAINT "Listing_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Lists the runs that exist. Postgres reads no JSON with an escaped NUL or half a surrogate pair, so those become
-- spaces, once each escaped backslash has been spelt in a way that can't be taken for the start of one.
INSERT INTO "Listing" ("runId", owner, position, name, "batchId", title, repo, model, words, status, "waitId",
    verdict, "tokensUsed", cost, "createdAt", "changedAt")
SELECT run.id, run.owner, run.position, run.name, run."batchId", task.title, task.repo, task.model,
    lower(concat_ws(' ', task.title, run.name, task.repo, task.ref)), run.status, task.waiting ->> 'id',
    task.proof ->> 'verdict', task."tokensUsed", task.cost, to_timestamp(task."createdAt" / 1000),
    coalesce((SELECT at FROM "Event" WHERE "runId" = run.id AND seq = run.seq), to_timestamp(task."createdAt" / 1000))
FROM "Run" run,
    json_to_record(regexp_replace(replace(run.summary, '\\', '\u005c'), '\\u(0000|d[89a-f]..)', ' ', 'g')::json)
    AS task(title text, repo text, ref text, model text, waiting json, proof json, "tokensUsed" float8, cost float8,
        "createdAt" float8);

ANALYZE "Listing";

-- CreateTable
CREATE TABLE "MemoryNote" (
    "id" TEXT NOT NULL,
    "position" SERIAL NOT NULL,
    "owner" TEXT NOT NULL,
    "repo" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "mark" TEXT,
    "runId" TEXT,
    "writtenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "MemoryNote_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "MemoryNote_position_key" ON "MemoryNote"("position");

-- CreateIndex
CREATE UNIQUE INDEX "MemoryNote_mark_key" ON "MemoryNote"("mark");

-- CreateIndex
CREATE INDEX "MemoryNote_owner_position_idx" ON "MemoryNote"("owner", "position");

-- CreateIndex
CREATE INDEX "MemoryNote_repo_idx" ON "MemoryNote" USING HASH ("repo");

-- CreateIndex
CREATE INDEX "MemoryNote_runId_idx" ON "MemoryNote"("runId");

-- AddForeignKey
ALTER TABLE "MemoryNote" ADD CONSTRAINT "MemoryNote_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

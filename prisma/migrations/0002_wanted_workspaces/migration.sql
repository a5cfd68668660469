-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "wantedUntil" TIMESTAMPTZ(3);

-- CreateIndex
CREATE INDEX "Run_wantedUntil_idx" ON "Run"("wantedUntil");

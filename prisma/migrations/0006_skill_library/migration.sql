-- CreateTable
CREATE TABLE "LibrarySkill" (
    "owner" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "savedAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "LibrarySkill_pkey" PRIMARY KEY ("owner","name")
);

-- CreateTable
CREATE TABLE "LibraryFile" (
    "owner" TEXT NOT NULL,
    "skill" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "isExecutable" BOOLEAN NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "LibraryFile_pkey" PRIMARY KEY ("owner","skill","path")
);

-- AddForeignKey
ALTER TABLE "LibraryFile" ADD CONSTRAINT "LibraryFile_owner_skill_fkey" FOREIGN KEY ("owner", "skill") REFERENCES "LibrarySkill"("owner", "name") ON DELETE CASCADE ON UPDATE CASCADE;

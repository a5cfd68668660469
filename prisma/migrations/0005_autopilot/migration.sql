-- AlterTable
ALTER TABLE "Listing" ADD COLUMN     "projectId" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "toldSeq" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "untold" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "Project" (
    "id" TEXT NOT NULL,
    "position" SERIAL NOT NULL,
    "owner" TEXT NOT NULL,
    "idempotencyKey" TEXT,
    "seq" INTEGER NOT NULL,
    "toldSeq" INTEGER NOT NULL DEFAULT 0,
    "tick" INTEGER NOT NULL DEFAULT 0,
    "ticks" INTEGER NOT NULL DEFAULT 0,
    "lastTickAt" DOUBLE PRECISION,
    "dueAt" DOUBLE PRECISION NOT NULL,
    "heldUntil" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "awakeSince" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ProjectEvent" (
    "projectId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "by" TEXT NOT NULL,
    "about" TEXT,
    "topic" TEXT NOT NULL,
    "isRoutine" BOOLEAN NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "ProjectEvent_pkey" PRIMARY KEY ("projectId","seq")
);

-- CreateTable
CREATE TABLE "Tick" (
    "projectId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "lateMs" DOUBLE PRECISION NOT NULL,
    "missed" INTEGER NOT NULL,
    "durationMs" DOUBLE PRECISION,
    "ranQa" BOOLEAN NOT NULL DEFAULT false,
    "actions" TEXT NOT NULL DEFAULT '[]',

    CONSTRAINT "Tick_pkey" PRIMARY KEY ("projectId","number")
);

-- CreateTable
CREATE TABLE "TelegramLink" (
    "owner" TEXT NOT NULL,
    "trustLevel" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "pairing" TEXT NOT NULL,

    CONSTRAINT "TelegramLink_pkey" PRIMARY KEY ("owner")
);

-- CreateTable
CREATE TABLE "TelegramCode" (
    "owner" TEXT NOT NULL,
    "trustLevel" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "expiresAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "TelegramCode_pkey" PRIMARY KEY ("owner")
);

-- CreateTable
CREATE TABLE "TelegramUpdate" (
    "id" DOUBLE PRECISION NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,
    "body" TEXT,

    CONSTRAINT "TelegramUpdate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TelegramNotice" (
    "position" SERIAL NOT NULL,
    "owner" TEXT NOT NULL,
    "chat" TEXT NOT NULL,
    "html" TEXT NOT NULL,
    "buttons" TEXT NOT NULL,
    "taskId" TEXT,
    "isChatter" BOOLEAN NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "TelegramNotice_pkey" PRIMARY KEY ("position")
);

-- CreateTable
CREATE TABLE "TelegramMessage" (
    "chat" TEXT NOT NULL,
    "messageId" DOUBLE PRECISION NOT NULL,
    "taskId" TEXT NOT NULL,
    "at" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "TelegramMessage_pkey" PRIMARY KEY ("chat","messageId")
);

-- CreateTable
CREATE TABLE "Office" (
    "name" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "heldUntil" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Office_pkey" PRIMARY KEY ("name")
);

-- CreateIndex
CREATE UNIQUE INDEX "Project_position_key" ON "Project"("position");

-- CreateIndex
CREATE INDEX "Project_dueAt_idx" ON "Project"("dueAt");

-- CreateIndex
CREATE UNIQUE INDEX "Project_owner_idempotencyKey_key" ON "Project"("owner", "idempotencyKey");

-- CreateIndex
CREATE UNIQUE INDEX "TelegramLink_accountId_key" ON "TelegramLink"("accountId");

-- CreateIndex
CREATE UNIQUE INDEX "TelegramCode_hash_key" ON "TelegramCode"("hash");

-- CreateIndex
CREATE INDEX "TelegramNotice_chat_position_idx" ON "TelegramNotice"("chat", "position");

-- CreateIndex
CREATE INDEX "Run_untold_idx" ON "Run"("untold");

-- AddForeignKey
ALTER TABLE "ProjectEvent" ADD CONSTRAINT "ProjectEvent_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Tick" ADD CONSTRAINT "Tick_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

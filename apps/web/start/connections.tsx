import { ConnectableProvider, type ProviderSummary, providerDefaults } from "@proofloop/engine/protocol";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck, Plus } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { api, refreshOverview } from "../client/api.ts";
import { textOf } from "../client/form-values.ts";
import { Button } from "../ui/button.tsx";
import { Form, SelectField, TextField } from "../ui/field.tsx";
import { ErrorNote } from "../ui/state.tsx";

function ConnectForm({ onConnected }: { onConnected(): void }): ReactNode {
  const [provider, setProvider] = useState<ConnectableProvider>("anthropic");
  const connect = useMutation(
    api.connectProvider.mutationOptions({ onSuccess: () => refreshOverview().then(onConnected) }),
  );
  const isLocal = provider === "local";
  return (
    <Form
      aria-label="Connect a model"
      className="flex flex-col gap-3 pt-3"
      onSend={(form) =>
        connect.mutate({ provider, key: textOf(form, "key"), url: textOf(form, "url"), model: textOf(form, "model") })
      }
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <SelectField
          label="Provider"
          value={provider}
          options={ConnectableProvider.options.map((option) => [
            option,
            option === "local" ? "Local model (Ollama, llama.cpp…)" : providerDefaults[option].label,
          ])}
          onChange={(event) => {
            setProvider(ConnectableProvider.parse(event.target.value));
            connect.reset();
          }}
        />
        {/* A key that was typed for one provider must not be sent to the next. */}
        <Fragment key={provider}>
          <TextField
            label="API key"
            name="key"
            type="password"
            required={!isLocal}
            placeholder={isLocal ? "Optional" : ""}
          />
          <TextField
            label="Base URL"
            name="url"
            inputMode="url"
            required={isLocal}
            placeholder={isLocal ? "http://localhost:11434/v1" : "Optional, for a gateway"}
          />
          <TextField label="Default model" name="model" placeholder="Optional" />
        </Fragment>
      </div>
      <ErrorNote error={connect.error} />
      <div className="flex items-center justify-between gap-4">
        <p className="text-xs text-faint">The server tests the connection, then stores the key encrypted.</p>
        <Button type="submit" busy={connect.isPending}>
          Test and save
        </Button>
      </div>
    </Form>
  );
}

function Connection({ summary: { provider, source, url, keyEnding, model } }: { summary: ProviderSummary }): ReactNode {
  const disconnect = useMutation(api.disconnectProvider.mutationOptions({ onSuccess: refreshOverview }));
  const name = providerDefaults[provider].label;
  return (
    <li className="border-b px-2 py-1 wide:px-3">
      <div className="flex min-h-7 items-center gap-2">
        <CircleCheck className="text-good" />
        <div className="flex min-w-0 flex-1 gap-x-3 max-sm:flex-col sm:items-baseline">
          <span className="font-medium whitespace-nowrap">{name}</span>
          <span className="text-xs text-faint wrap-anywhere">
            {[model, keyEnding && `key ending ${keyEnding}`, url].filter(Boolean).join(" · ")}
          </span>
        </div>
        {source === "environment" ? (
          <span className="text-xs whitespace-nowrap text-faint">Set on the server</span>
        ) : (
          <Button
            look="quiet"
            className="-mr-2.5"
            aria-label={`Remove ${name}`}
            busy={disconnect.isPending}
            onClick={() => disconnect.mutate(provider)}
          >
            Remove
          </Button>
        )}
      </div>
      <ErrorNote error={disconnect.error} />
    </li>
  );
}

export function Connections({ providers, title }: { providers: ProviderSummary[]; title?: string }): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const hasNone = providers.length === 0;
  return (
    <section aria-labelledby="models-title">
      <div className="flex justify-between border-b pb-2">
        <h2 id="models-title" className="font-medium">
          {title ?? (hasNone ? "Connect a model" : "Models")}
        </h2>
        {!hasNone && (
          <button
            type="button"
            aria-expanded={isAdding}
            className="flex items-center gap-1 text-muted hover:text-ink"
            onClick={() => setAdding(!isAdding)}
          >
            <Plus className={`transition-transform ${isAdding ? "rotate-45" : ""}`} />
            Connect a model
          </button>
        )}
      </div>
      <ul>
        {providers.map((summary) => (
          <Connection key={`${summary.provider}:${summary.source}`} summary={summary} />
        ))}
      </ul>
      {(hasNone || isAdding) && <ConnectForm onConnected={() => setAdding(false)} />}
    </section>
  );
}

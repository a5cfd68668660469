import { Fragment, type ReactNode } from "react";
import { CopyLine } from "../ui/copy-line.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Sentence } from "../ui/sentence.tsx";
import type { Content, Operation } from "./document.ts";
import { FieldTable } from "./field-table.tsx";
import { exampleOf, fieldsOf, variantsOf } from "./schema.ts";

const JSON_TYPE = "application/json";

function curlOf({ method, path, security, requestBody }: Operation): string {
  const schema = requestBody?.content[JSON_TYPE]?.schema;
  const words = [
    "curl",
    method !== "GET" && `-X ${method}`,
    `${location.origin}${path.replace("{id}", "ID")}`,
    security.length > 0 && `-H "Authorization: Bearer $TOKEN"`,
    schema && `-H "Content-Type: ${JSON_TYPE}" -d '${JSON.stringify(exampleOf(schema, "body"))}'`,
  ];
  return words.filter(Boolean).join(" ");
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="caption">{title}</h3>
      {children}
    </div>
  );
}

export function ContentView({ title, content }: { title: string; content: Content }): ReactNode {
  const schema = content[JSON_TYPE]?.schema;
  const forms = (schema ? variantsOf(schema).map(fieldsOf) : []).filter((fields) => fields.length > 0);
  return (
    <Part title={title}>
      {forms.map((fields, place) => (
        <Fragment key={fields.map(({ name }) => name).join()}>
          {place > 0 && <p className="text-xs text-faint">or</p>}
          <FieldTable label={title} fields={fields} />
        </Fragment>
      ))}
      {forms.length === 0 && (
        <p className="text-muted">
          <Sentence>{schema ? "A JSON object." : `Text of the type \`${Object.keys(content).join()}\`.`}</Sentence>
        </p>
      )}
    </Part>
  );
}

function Details({ operation }: { operation: Operation }): ReactNode {
  const { parameters, requestBody, responses, security } = operation;
  const fields = parameters.map(({ name, required, schema, description = "", in: place }) => ({
    name,
    isRequired: required,
    schema: { ...schema, description: `In the ${place}. ${description}`.trim() },
  }));
  return (
    <div className="flex flex-col gap-4 px-2 pt-2 pb-5">
      <Part title={security.length > 0 ? "Example" : "Example, which needs no bearer token"}>
        <CopyLine label="Copy the curl command">{curlOf(operation)}</CopyLine>
      </Part>
      {fields.length > 0 && (
        <Part title="Parameters">
          <FieldTable label="Parameters" fields={fields} />
        </Part>
      )}
      {requestBody && <ContentView title="Body" content={requestBody.content} />}
      {Object.entries(responses).map(
        ([status, { content }]) => content && <ContentView key={status} title={`Answer ${status}`} content={content} />,
      )}
    </div>
  );
}

export function OperationView({ operation }: { operation: Operation }): ReactNode {
  const { operationId, method, path, summary } = operation;
  const heading = (
    <span className="flex min-w-0 flex-1 gap-x-4 max-sm:flex-col sm:items-baseline">
      <span className="flex shrink-0 font-mono text-xs sm:w-76">
        <span className="w-14 shrink-0 font-semibold">{method}</span> <span>{path}</span>
      </span>{" "}
      <span className="min-w-0 text-muted">
        <Sentence>{summary}</Sentence>
      </span>
    </span>
  );
  return (
    <li id={operationId} className="scroll-mt-12 border-b">
      <Disclosure summary={heading} startsOpen={location.hash === `#${operationId}`} className="p-2">
        <Details operation={operation} />
      </Disclosure>
    </li>
  );
}

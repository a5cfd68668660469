export { BatchListPage as default } from "../../batches/batch-list-page.tsx";

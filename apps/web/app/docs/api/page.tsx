export { ApiPage as default } from "../../../api-docs/api-page.tsx";

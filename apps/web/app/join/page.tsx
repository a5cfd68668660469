export { JoinPage as default } from "../../login/join-page.tsx";

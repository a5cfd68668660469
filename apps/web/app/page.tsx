export { StartPage as default } from "../start/start-page.tsx";

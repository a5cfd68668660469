export { ProjectListPage as default } from "../../autopilot/project-list-page.tsx";

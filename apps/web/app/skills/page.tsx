export { LibraryPage as default } from "../../builder/library-page.tsx";

import { LoaderCircle } from 'lucide-react';
import './feedback.css';

export const Spinner = () => <LoaderCircle className="spinner" />;

import { COLORS } from '../../shared/contract/clusters.ts';
import './swatches.css';

type Color = (typeof COLORS)[number];

export const Swatches = ({ value, onChange }: { value: Color; onChange: (color: Color) => void }) => (
  <div className="field">
    <span aria-hidden>Colour</span>
    <div className="swatches" role="radiogroup" aria-label="Colour">
      {COLORS.map((color) => (
        <input
          key={color}
          type="radio"
          name="color"
          aria-label={color}
          title={color}
          style={{ color: `var(--${color})` }}
          checked={value === color}
          onChange={() => onChange(color)}
        />
      ))}
    </div>
  </div>
);
